static int may_be_one_gpu(void);
static void *cl_function(const char *name);
static void hand_over(const char *function, cl_mem memory);
static void (*gl_function(const char *name))(void);
#define EXTENSION(name) ((__typeof__(&name))gl_function(#name))

/* ==== Extension functions, and handing memory over ==== */

static int may_be_one_gpu(void)
{
	if (partner.match == OTHER_GPU) {
		return reject("%s and %s are different GPUs", gl_name, cl_name);
	}
	return 1;
}

static void (*gl_function(const char *name))(void)
{
	void (*function)(void) = eglGetProcAddress(name);
	if (!function) {
		fail("%s lacks %s", gl_name, name);
	}
	return function;
}

static void *cl_function(const char *name)
{
	void *function = clGetExtensionFunctionAddressForPlatform(partner.platform, name);
	if (!function) {
		fail("%s lacks %s", cl_name, name);
	}
	return function;
}

/* Calls one of the functions that acquire or release memory, which all have this type. */
static void hand_over(const char *function, cl_mem memory)
{
	typedef cl_int handover(cl_command_queue, cl_uint, const cl_mem *, cl_uint,
				const cl_event *, cl_event *);
	handover *call = __extension__(handover *) cl_function(function);
	check_cl(call(queue, 1, &memory, 0, NULL, NULL), function);
}
