/* A libcuda.so.1 on a machine with no GL context, with the signatures of cuda.h and cudaGL.h. */
#include <stdint.h>
#include <string.h>

#define CUDA_ERROR_INVALID_GRAPHICS_CONTEXT 219
#define CUDA_ERROR_NOT_FOUND 500

int cuInit(unsigned flags)
{
	(void)flags;
	return 0;
}

int cuGLGetDevices_v2(unsigned *count, int *devices, unsigned room, int list)
{
	(void)devices, (void)room, (void)list;
	*count = 0;
	return 0;
}

/* NVIDIA's cuGetProcAddress also gives out functions that are not its exported ones. */
static int register_image(void **resource, unsigned image, unsigned target, unsigned flags)
{
	(void)resource, (void)image, (void)target, (void)flags;
	return CUDA_ERROR_INVALID_GRAPHICS_CONTEXT;
}

int cuGetProcAddress_v2(const char *symbol, void **function, int version, uint64_t flags,
			void *status)
{
	(void)version, (void)flags, (void)status;
	if (strcmp(symbol, "cuGraphicsGLRegisterImage") != 0) {
		return CUDA_ERROR_NOT_FOUND;
	}
	*function = __extension__(void *) register_image;
	return 0;
}
