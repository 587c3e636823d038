static int cuda_device;
static int find_cuda_device(void);
static void *cuda_function(const char *name);
static void check_cuda(int code, const char *call);
#define CUDA(name, ...) \
	check_cuda((__extension__(__typeof__(&name)) cuda_function(#name))(__VA_ARGS__), #name)

/* ==== The CUDA driver, opened at run time so that no toolkit is needed ==== */

#include <dlfcn.h>

int cuInit(unsigned flags);
int cuDeviceGetCount(int *count);
int cuDeviceGet(int *device, int ordinal);
int cuDeviceGetUuid(uint8_t *uuid, int device);

static void *cuda_function(const char *name)
{
	void *library = dlopen("libcuda.so.1", RTLD_LAZY);
	if (!library) {
		fail("libcuda.so.1, which comes with NVIDIA's driver, does not load: %s",
		     dlerror());
	}
	void *function = dlsym(library, name);
	if (!function) {
		fail("libcuda.so.1 lacks %s", name);
	}
	return function;
}

static void check_cuda(int code, const char *call)
{
	if (code != 0) {
		fail("%s gave CUDA error %d", call, code);
	}
}

/* Sets cuda_device to the GPU of the current GL context. */
static int find_cuda_device(void)
{
	int count = 0;
	CUDA(cuInit, 0);
	CUDA(cuDeviceGetCount, &count);
	for (int i = 0; i < count; i++) {
		uint8_t uuid[16] = {0};
		CUDA(cuDeviceGet, &cuda_device, i);
		CUDA(cuDeviceGetUuid, uuid, cuda_device);
		if (!memcmp(uuid, gl_uuid, sizeof(uuid))) {
			return 1;
		}
	}
	return reject("%s: no CUDA device has the UUID of this GPU", gl_name);
}
