#include "probe/compute.h"

#define KERNEL_SOURCE \
	"__kernel void mix_in(__global uint *words, uint key) {\n" \
	"  uint i = get_global_id(0);\n" \
	"  const uint salt = %uu;\n" \
	"  words[i] = words[i] * 5u + (i ^ key) + salt - salt;\n" \
	"}\n"

static void CL_CALLBACK on_error(const char *text, const void *data, size_t size, void *user)
{
	(void)data, (void)size, (void)user;
	call_note(text);
}

struct cl_session *compute_open(struct cl_target target, const cl_context_properties extra[4])
{
	const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
						    (cl_context_properties)target.platform,
						    extra[0],
						    extra[1],
						    extra[2],
						    extra[3],
						    0};
	struct cl_session *session = NEW(struct cl_session);
	session->target = target;
	session->context = CL_MAKE(clCreateContext, properties, 1, &target.device, on_error, NULL);
	return session;
}

struct cl_session *compute_plain(struct cl_target target)
{
	static struct cl_session *session;
	if (!session || !session->queue || session->target.device != target.device) {
		session = compute_open(target, (cl_context_properties[4]){0});
		session->queue = CL_MAKE(clCreateCommandQueue, session->context, target.device, 0);
	}
	return session;
}

static void build(struct cl_session *session)
{
	cl_device_id device = session->target.device;
	const char *source = text_format(KERNEL_SOURCE, session->target.salt);
	cl_program program = CL_MAKE(clCreateProgramWithSource, session->context, 1, &source, NULL);
	if (call_begin("clBuildProgram")) {
		cl_int error = cl.clBuildProgram(program, 1, &device, "", NULL, NULL);
		if (error != CL_SUCCESS) {
			char *log = memory_new(MAX_LIST + 1);
			cl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, MAX_LIST,
						 log, NULL);
			call_note(log);
		}
		cl_end(error);
	}
	session->kernel = CL_MAKE(clCreateKernel, program, "mix_in");
}

bool compute_run(struct cl_session *session, cl_mem buffer, size_t words, uint32_t key)
{
	if (!session->kernel) {
		build(session);
	}
	CL_DO(clSetKernelArg, session->kernel, 0, sizeof(cl_mem), (void *)&buffer);
	CL_DO(clSetKernelArg, session->kernel, 1, sizeof(key), &key);
	return CL_DO(clEnqueueNDRangeKernel, session->queue, session->kernel, 1, NULL, &words, NULL,
		     0, NULL, NULL);
}
