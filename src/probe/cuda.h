/* The few calls of the CUDA driver API that are needed, declared here so that no toolkit is. */
#pragma once

#include "probe/call.h"
#include "probe/probe.h"

/* CUmemAllocationProp. */
struct cuda_allocation {
	int type;
	int handle_types;
	int location_type;
	int location_id;
	void *win32_metadata;
	uint64_t flags;
};

#define CUDA_ALLOCATION_PINNED 1
#define CUDA_HANDLE_POSIX_FD 1
#define CUDA_LOCATION_DEVICE 1

/* clang-format off */
#define CUDA_FUNCTIONS(F) \
	F(cuInit, unsigned flags) \
	F(cuDeviceGetCount, int *count) \
	F(cuDeviceGet, int *device, int ordinal) \
	F(cuDeviceGetName, char *name, int size, int device) \
	F(cuDeviceGetUuid, uint8_t *uuid, int device) \
	F(cuDeviceGetPCIBusId, char *address, int size, int device) \
	F(cuDevicePrimaryCtxRetain, void **context, int device) \
	F(cuCtxSetCurrent, void *context) \
	F(cuCtxSynchronize, void) \
	F(cuMemGetAllocationGranularity, size_t *size, const struct cuda_allocation *kind, int option) \
	F(cuMemCreate, uint64_t *handle, size_t size, const struct cuda_allocation *kind, uint64_t flags) \
	F(cuMemExportToShareableHandle, void *fd, uint64_t handle, int type, uint64_t flags) \
	F(cuGraphicsGLRegisterBuffer, void **resource, unsigned buffer, unsigned flags) \
	F(cuGraphicsMapResources, unsigned count, void **resources, void *stream) \
	F(cuGraphicsUnmapResources, unsigned count, void **resources, void *stream) \
	F(cuGraphicsResourceGetMappedPointer_v2, uint64_t *pointer, size_t *size, void *resource) \
	F(cuMemcpyDtoH_v2, void *host, uint64_t device, size_t size) \
	F(cuModuleLoadData, void **module, const void *image) \
	F(cuModuleGetFunction, void **function, void *module, const char *name) \
	F(cuLaunchKernel, void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, \
	  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared, void *stream, \
	  void **arguments, void **extra)
/* clang-format on */

#define CUDA_POINTER(name, ...) int (*(name))(__VA_ARGS__);
struct cuda {
	CUDA_FUNCTIONS(CUDA_POINTER)
};

extern struct cuda cuda;

#define CUDA_DO(function, ...) \
	cuda_end(cuda_begin(#function, cuda.function != NULL) ? cuda.function(__VA_ARGS__) : 0)
bool cuda_begin(const char *name, bool exists);
bool cuda_end(int error);

task_function task_cuda_list;
/* Finds the CUDA device that is the task's GPU. Returns why there is none, or "". */
const char *cuda_find(const struct task *task, int *device);
