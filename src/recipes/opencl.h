#include <CL/cl.h>
#include <CL/cl_ext.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_int error;

static inline void need_cl(cl_int code, const char *call)
{
	if (code != CL_SUCCESS) {
		fprintf(stderr, "FAILED: %s = %d\n", call, code);
		exit(1);
	}
}

#define CL(call) need_cl(call, #call)

/*
 * Finds the OpenCL device with the extension that is the current GL context's GPU. Indices and
 * names differ between the APIs, so only the UUID is compared. One that has none may be it.
 */
static inline int find_cl_device(const char *extension)
{
	static char listed[1 << 16];
	const uint8_t none[16] = {0};
	uint8_t ours[16];
	cl_platform_id platforms[16];
	cl_uint platform_count = 0;
	get_gl_uuid(ours);
	CL(clGetPlatformIDs(16, platforms, &platform_count));
	for (int exact = 1; exact >= 0; exact--) {
		for (cl_uint p = 0; p < platform_count && p < 16; p++) {
			cl_device_id devices[64];
			cl_uint count = 0;
			clGetDeviceIDs(platform = platforms[p], CL_DEVICE_TYPE_ALL, 64, devices,
				       &count);
			for (cl_uint d = 0; d < count && d < 64; d++) {
				uint8_t theirs[16] = {0};
				device = devices[d];
				clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, 16, theirs, NULL);
				CL(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof(listed),
						   listed, NULL));
				int unknown = !memcmp(ours, none, 16) ||
					      !memcmp(theirs, none, 16) || !*extension;
				if (strstr(listed, extension) &&
				    (exact ? !memcmp(ours, theirs, 16) : unknown)) {
					return 1;
				}
			}
		}
	}
	return 0;
}

static inline void open_cl(const cl_context_properties *properties)
{
	const char *source =
		"__kernel void invert(__global uint *a) { a[get_global_id(0)] ^= ~0u; }";
	context = clCreateContext(properties, 1, &device, NULL, NULL, &error);
	need_cl(error, "clCreateContext");
	queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
	need_cl(error, "clCreateCommandQueueWithProperties");
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
	CL(clBuildProgram(program, 1, &device, "", NULL, NULL));
	kernel = clCreateKernel(program, "invert", &error);
	need_cl(error, "clCreateKernel");
}

static inline void invert(cl_mem buffer)
{
	const size_t count = COUNT;
	CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
	CL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
}

/* An extension function of the platform. */
#define CL_PROC(name) \
	(__extension__(__typeof__(name) *) \
		 clGetExtensionFunctionAddressForPlatform(platform, #name))
