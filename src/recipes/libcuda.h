#include <dlfcn.h>

/* libcuda comes with the driver. It is opened at run time, so that no toolkit is needed. */
static inline void *cuda_function(const char *name)
{
	void *library = dlopen("libcuda.so.1", RTLD_LAZY);
	need(library != NULL, "libcuda.so.1 does not load");
	need(dlsym(library, name) != NULL, name);
	return dlsym(library, name);
}

#define CUDA(name, types, ...) \
	need((__extension__(int(*) types) cuda_function(#name))(__VA_ARGS__) == 0, #name)

static int cuda_device;

/* Finds the CUDA device that is the current GL context's GPU, by its UUID. */
static inline int find_cuda_device(void)
{
	uint8_t ours[16];
	uint8_t theirs[16];
	int count = 0;
	get_gl_uuid(ours);
	CUDA(cuInit, (unsigned), 0);
	CUDA(cuDeviceGetCount, (int *), &count);
	for (int i = 0; i < count; i++) {
		CUDA(cuDeviceGet, (int *, int), &cuda_device, i);
		CUDA(cuDeviceGetUuid, (uint8_t *, int), theirs, cuda_device);
		if (!memcmp(ours, theirs, 16)) {
			return 1;
		}
	}
	return 0;
}
