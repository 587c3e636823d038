/* A fake libcuda.so.1. A device is the index of its line in the script. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fake.h"

#define ERROR_NO_DEVICE 100
#define ERROR_UNKNOWN 999

#define ENTER \
	enum fault fault = fake_call(__func__, NO_GPU); \
	if (fault == FAULT_ERROR || fault == FAULT_NULL) { \
		return fault == FAULT_ERROR ? (fake_code ? fake_code : ERROR_UNKNOWN) : 0; \
	}

static bool invert;

static int device_at(int ordinal)
{
	for (int gpu = 0; gpu < fake_gpu_count; gpu++) {
		if (fake_ordinal(gpu) == ordinal) {
			return gpu;
		}
	}
	return NO_GPU;
}

EXPORT int cuInit(void)
{
	ENTER
	return device_at(0) == NO_GPU ? ERROR_NO_DEVICE : 0;
}

EXPORT int cuDeviceGetCount(int *count)
{
	ENTER
	for (*count = 0; device_at(*count) != NO_GPU;) {
		++*count;
	}
	*count = fault == FAULT_COUNT ? INT32_MAX : *count;
	return 0;
}

EXPORT int cuDeviceGet(int *device, int ordinal)
{
	ENTER
	*device = device_at(ordinal);
	return *device == NO_GPU ? ERROR_NO_DEVICE : 0;
}

EXPORT int cuDeviceGetName(char *name, int size, int device)
{
	ENTER
	snprintf(name, (size_t)size, "%s", fake_get(device, "name", "Fake GPU"));
	return 0;
}

EXPORT int cuDeviceGetUuid(uint8_t *uuid, int device)
{
	ENTER
	fake_uuid(device, uuid);
	return 0;
}

EXPORT int cuDeviceGetPCIBusId(char *address, int size, int device)
{
	ENTER
	snprintf(address, (size_t)size, "0000:%02lX:00.0",
		 strtoul(fake_get(device, "pci", "0"), NULL, 10));
	return 0;
}

EXPORT int cuMemGetAllocationGranularity(size_t *size)
{
	ENTER
	*size = 2 << 20;
	return 0;
}

EXPORT int cuMemCreate(uint64_t *handle, size_t size)
{
	ENTER
	*handle = (uint64_t)memfd_create("cuda", 0);
	return ftruncate((int)*handle, (off_t)size);
}

EXPORT int cuMemExportToShareableHandle(int *fd, uint64_t handle)
{
	ENTER
	*fd = dup((int)handle);
	return 0;
}

EXPORT int cuGraphicsGLRegisterBuffer(struct fake_object **resource, unsigned buffer)
{
	ENTER
	struct fake_context *(*current)(void) = __extension__(struct fake_context * (*)(void))
		dlsym(RTLD_DEFAULT, "eglGetCurrentContext");
	*resource = &current()->objects[buffer];
	return 0;
}

EXPORT int cuGraphicsResourceGetMappedPointer_v2(void **pointer, size_t *size,
						 const struct fake_object *resource)
{
	ENTER
	*size = resource->size;
	*pointer = fake_is(0, "loses", "cuda-gl") ? calloc(1, *size) : resource->data;
	return 0;
}

EXPORT int cuMemcpyDtoH_v2(void *host, const void *device, size_t size)
{
	ENTER
	memcpy(host, device, size);
	return 0;
}

EXPORT int cuModuleGetFunction(void **function, void *module, const char *name)
{
	ENTER
	*function = module;
	invert = strcmp(name, "invert") == 0;
	return 0;
}

EXPORT int cuLaunchKernel(void *function, unsigned blocks, unsigned y, unsigned z, unsigned threads,
			  unsigned rows, unsigned layers, unsigned shared, void *stream,
			  void **arguments)
{
	ENTER(void) function, (void)shared, (void)stream;
	fake_kernel(*(uint32_t **)arguments[0], (size_t)blocks * y * z * threads * rows * layers,
		    invert ? 0 : *(uint32_t *)arguments[1], invert);
	return 0;
}

#define SUCCEEDS(name) \
	EXPORT int name(void) \
	{ \
		ENTER \
		return 0; \
	}
SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuCtxSynchronize)
SUCCEEDS(cuDevicePrimaryCtxRetain)
SUCCEEDS(cuGraphicsMapResources)
SUCCEEDS(cuGraphicsUnmapResources)
SUCCEEDS(cuGraphicsUnregisterResource)
SUCCEEDS(cuMemRelease)
SUCCEEDS(cuModuleLoadData)
