/*
 * Usage: hold-memory MIB
 * Takes the first NVIDIA GPU's memory until about MIB are left, prints a line, and waits.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

static struct {
	int (*cuInit)(unsigned flags);
	int (*cuDevicePrimaryCtxRetain)(void **context, int device);
	int (*cuCtxSetCurrent)(void *context);
	int (*cuMemGetInfo_v2)(size_t *free, size_t *total);
	int (*cuMemAlloc_v2)(unsigned long long *address, size_t size);
} cuda;

static void bind(void *library, void *pointer, const char *name)
{
	void *address = library ? dlsym(library, name) : NULL;
	if (!address) {
		fprintf(stderr, "libcuda.so.1 has no %s\n", name);
		exit(1);
	}
	memcpy(pointer, (void *)&address, sizeof(address));
}

int main(int argc, char **argv)
{
	void *library = dlopen("libcuda.so.1", RTLD_NOW);
#define BIND(name) bind(library, (void *)&cuda.name, #name)
	BIND(cuInit);
	BIND(cuDevicePrimaryCtxRetain);
	BIND(cuCtxSetCurrent);
	BIND(cuMemGetInfo_v2);
	BIND(cuMemAlloc_v2);
	void *context = NULL;
	if (argc != 2 || cuda.cuInit(0) || cuda.cuDevicePrimaryCtxRetain(&context, 0) ||
	    cuda.cuCtxSetCurrent(context)) {
		return 1;
	}
	size_t keep = strtoul(argv[1], NULL, 10) * MIB;
	size_t left = 0;
	size_t total = 0;
	for (size_t piece = 4096 * MIB; piece >= MIB;) {
		unsigned long long address = 0;
		cuda.cuMemGetInfo_v2(&left, &total);
		if (left < keep + piece || cuda.cuMemAlloc_v2(&address, piece)) {
			piece /= 2;
		}
	}
	printf("%zu MiB are left\n", left / MIB);
	fflush(stdout);
	pause();
	return 0;
}
