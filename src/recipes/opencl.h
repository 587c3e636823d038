#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_gl.h>

static cl_context context;
static cl_command_queue queue;
static void next_pair(void);
static int open_cl(const cl_context_properties *sharing);
static void invert(cl_mem buffer, size_t first, size_t count);
static void check_cl(cl_int code, const char *call);
#define CL(call) check_cl(call, #call)

/* ==== An OpenCL device, and a kernel on it ==== */

#include <CL/cl_ext.h>

enum match {
	SAME_GPU,
	UNKNOWN_GPU,
	OTHER_GPU
};

/* An OpenCL device, and whether it is the GPU of the current GL context. */
static struct partner {
	cl_platform_id platform;
	cl_device_id device;
	enum match match;
} partner, partners[256];
static size_t partner_count;
static char cl_name[256];
static char cl_extensions[1 << 16];

static void check_cl(cl_int code, const char *call)
{
	if (code != CL_SUCCESS) {
		fail("%.*s gave OpenCL error %d", (int)strcspn(call, "("), call, code);
	}
}

/* Indices and names differ between the APIs, so only UUIDs are compared. */
static enum match match_gpu(cl_device_id device)
{
	const uint8_t none[16] = {0};
	uint8_t uuid[16] = {0};
	clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, sizeof(uuid), uuid, NULL);
	if (!memcmp(uuid, none, sizeof(none)) || !memcmp(gl_uuid, none, sizeof(none))) {
		return UNKNOWN_GPU;
	}
	return memcmp(uuid, gl_uuid, sizeof(uuid)) == 0 ? SAME_GPU : OTHER_GPU;
}

static void add_partners(enum match match)
{
	cl_platform_id platforms[16];
	cl_uint platform_count = 0;
	cl_int code = clGetPlatformIDs(16, platforms, &platform_count);
	if (code != CL_SUCCESS || platform_count == 0) {
		fail("no OpenCL driver loads: clGetPlatformIDs gave OpenCL error %d", code);
	}
	for (cl_uint p = 0; p < platform_count && p < 16; p++) {
		cl_device_id devices[256];
		cl_uint count = 0;
		code = clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 256, devices, &count);
		if (code != CL_SUCCESS) {
			char name[200] = "";
			clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof(name) - 1, name,
					  NULL);
			reject("%s has no device: clGetDeviceIDs gave OpenCL error %d", name, code);
			continue;
		}
		for (cl_uint d = 0; d < count && d < 256 && partner_count < 256; d++) {
			if (match_gpu(devices[d]) == match) {
				const struct partner found = {platforms[p], devices[d], match};
				partners[partner_count++] = found;
			}
		}
	}
}

/* Goes to the next pair of a GL context and an OpenCL device: for each context, its GPU first. */
static void next_pair(void)
{
	static size_t next;
	while (next == partner_count) {
		next_gl_context();
		next = 0;
		partner_count = 0;
		add_partners(SAME_GPU);
		add_partners(UNKNOWN_GPU);
		add_partners(OTHER_GPU);
	}
	partner = partners[next++];
	char name[200] = "";
	clGetDeviceInfo(partner.device, CL_DEVICE_NAME, sizeof(name) - 1, name, NULL);
	snprintf(cl_name, sizeof(cl_name), "OpenCL on %s", name);
	CL(clGetDeviceInfo(partner.device, CL_DEVICE_EXTENSIONS, sizeof(cl_extensions) - 1,
			   cl_extensions, NULL));
}

/* Sets `context` and `queue`. `sharing` is NULL, or two properties that name a GL context. */
static int open_cl(const cl_context_properties *sharing)
{
	cl_context_properties properties[7] = {CL_CONTEXT_PLATFORM,
					       (cl_context_properties)partner.platform};
	if (sharing) {
		memcpy(&properties[2], sharing, 4 * sizeof(*sharing));
	}
	if (sharing && !has_word(cl_extensions, "cl_khr_gl_sharing")) {
		reject("%s does not list cl_khr_gl_sharing", cl_name);
		/* NVIDIA can share without listing it, so GL's own GPU is asked all the same. */
		if (partner.match != SAME_GPU) {
			return 0;
		}
	}
	cl_int code = CL_SUCCESS;
	context = clCreateContext(properties, 1, &partner.device, NULL, NULL, &code);
	if (code != CL_SUCCESS) {
		return reject("%s, with %s: clCreateContext gave OpenCL error %d", cl_name, gl_name,
			      code);
	}
	queue = clCreateCommandQueue(context, partner.device, 0, &code);
	check_cl(code, "clCreateCommandQueue");
	return 1;
}

static cl_kernel build_kernel(void)
{
	const char *source =
		"__kernel void invert(__global uint *pixels) { pixels[get_global_id(0)] ^= ~0u; }";
	cl_int code = CL_SUCCESS;
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
	check_cl(code, "clCreateProgramWithSource");
	code = clBuildProgram(program, 1, &partner.device, "", NULL, NULL);
	if (code != CL_SUCCESS) {
		char log[4096] = "";
		clGetProgramBuildInfo(program, partner.device, CL_PROGRAM_BUILD_LOG,
				      sizeof(log) - 1, log, NULL);
		fail("clBuildProgram gave OpenCL error %d\n%s", code, log);
	}
	cl_kernel kernel = clCreateKernel(program, "invert", &code);
	check_cl(code, "clCreateKernel");
	return kernel;
}

/* Enqueues the kernel, which inverts every bit of `count` pixels, from pixel `first` on. */
static void invert(cl_mem buffer, size_t first, size_t count)
{
	static cl_kernel kernel;
	if (!kernel) {
		kernel = build_kernel();
	}
	CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
	CL(clEnqueueNDRangeKernel(queue, kernel, 1, first ? &first : NULL, &count, NULL, 0, NULL,
				  NULL));
}
