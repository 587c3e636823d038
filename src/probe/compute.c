#include "probe/compute.h"

#include "probe/tasks.h"

#define WORDS 1024

/* The salt is 0, unless the build must not be answered from a cache. */
#define KERNEL_SOURCE \
	"__kernel void mix_in(__global uint *words, uint key) {\n" \
	"  uint i = get_global_id(0);\n" \
	"  const uint salt = %uu;\n" \
	"  words[i] = words[i] * 5u + (i ^ key) + salt - salt;\n" \
	"}\n"

uint32_t compute_expect(uint32_t word, size_t index, uint32_t key)
{
	return word * 5 + ((uint32_t)index ^ key);
}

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
	const char *source = text_format(KERNEL_SOURCE, session->uncached ? call_random() : 0);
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

uint32_t *words_random(size_t count)
{
	uint32_t *words = memory_new(count * sizeof(*words));
	for (size_t i = 0; i < count; i++) {
		words[i] = call_random();
	}
	return words;
}

bool words_compare(const uint32_t *actual, const uint32_t *expected, size_t count,
		   const char *where)
{
	size_t wrong = 0;
	for (size_t i = 0; i < count; i++) {
		wrong += actual[i] != expected[i];
	}
	return wrong ? call_fail("compare", "%zu of %zu values are wrong %s", wrong, count, where)
		     : !call_failed();
}

void task_compute(const struct task *task, struct answer *answer)
{
	(void)answer;
	struct cl_target target = cl_target(task);
	call_stage(STAGE_CL_COMPUTE);
	struct cl_session *session = compute_plain(target);
	session->uncached = task->uncached;

	uint32_t *words = words_random(WORDS);
	uint32_t actual[WORDS] = {0};
	uint32_t key = call_random();
	cl_mem buffer = CL_MAKE(clCreateBuffer, session->context,
				CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof(actual), words);
	compute_run(session, buffer, WORDS, key);
	CL_DO(clEnqueueReadBuffer, session->queue, buffer, CL_TRUE, 0, sizeof(actual), actual, 0,
	      NULL, NULL);
	for (size_t i = 0; i < WORDS; i++) {
		words[i] = compute_expect(words[i], i, key);
	}
	words_compare(actual, words, WORDS, "after the kernel");
}
