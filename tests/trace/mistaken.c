/*
 * Usage: mistaken NAME... An ordinary set-up of EGL, and of OpenCL if a name starts with "cl", with
 * the named mistakes. It exits 1 at the first call that fails.
 */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEVICES 8

static char **names;
static EGLDisplay display;
static EGLConfig config;
static EGLContext context;

static bool makes(const char *mistake)
{
	for (char **name = names; *name; name++) {
		if (strcmp(*name, mistake) == 0) {
			return true;
		}
	}
	return false;
}

static void need(bool passed, const char *what)
{
	if (!passed) {
		printf("%s fails: %#x\n", what, eglGetError());
		exit(1);
	}
}

static void open_display(void)
{
	if (makes("own-variable")) {
		setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/nowhere.json", 1);
	}
	if (makes("default") || makes("default-first")) {
		display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
		bool works = eglInitialize(display, NULL, NULL);
		need(works || makes("default-first"), "the default display");
		if (works) {
			return;
		}
	}
	EGLDeviceEXT devices[MAX_DEVICES] = {0};
	EGLint count = 0;
	PFNEGLQUERYDEVICESEXTPROC query =
		(PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	need(query && query(MAX_DEVICES, devices, &count) && count, "eglQueryDevicesEXT");
	const char *variable = getenv("EGL_DEVICE_ID");
	long index = variable ? strtol(variable, NULL, 10) : 0;
	if (index >= count) {
		exit(1);
	}
	index = makes("last-device") ? count - 1 : index;
	index = makes("past-the-list") ? count : index;
	display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[index], NULL);
	need(display, "eglGetPlatformDisplay");
	need(makes("no-initialize") || eglInitialize(display, NULL, NULL), "eglInitialize");
}

static void choose_config(void)
{
	EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
			   EGL_OPENGL_BIT,   EGL_DEPTH_SIZE,  16,
			   EGL_NONE};
	wanted[0] = makes("empty-list") ? EGL_NONE : wanted[0];
	wanted[4] = makes("unknown-attribute") ? 0x1234 : wanted[4];
	wanted[5] = makes("deep-config") ? 64 : wanted[5];
	EGLint count = 0;
	need(eglChooseConfig(display, wanted, &config, !makes("no-room"), &count) && count,
	     "eglChooseConfig");
}

static void *take_context(void *passed)
{
	*(bool *)passed = eglMakeCurrent(display, NULL, NULL, context);
	return NULL;
}

static void make_context(void)
{
	if (!makes("no-bind")) {
		eglBindAPI(EGL_OPENGL_API);
	}
	const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
				  makes("version-4.6") ? 4 : 3,
				  EGL_CONTEXT_MINOR_VERSION,
				  makes("version-4.6") ? 6 : 3,
				  EGL_CONTEXT_OPENGL_PROFILE_MASK,
				  EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
				  EGL_NONE};
	context = eglCreateContext(display, config, NULL, version);
	need(context, "eglCreateContext");
	if (makes("window")) {
		need(eglCreateWindowSurface(display, config, 0, NULL), "eglCreateWindowSurface");
	}
	const EGLint size[] = {EGL_WIDTH, makes("negative-size") ? -1 : 4, EGL_HEIGHT, 4, EGL_NONE};
	EGLSurface surface = eglCreatePbufferSurface(display, config, size);
	need(surface, "eglCreatePbufferSurface");
	if (makes("terminated")) {
		eglTerminate(display);
	}
	need(eglMakeCurrent(display, surface, makes("one-surface") ? NULL : surface, context),
	     "eglMakeCurrent");
	if (makes("two-threads")) {
		pthread_t thread;
		bool passed = false;
		pthread_create(&thread, NULL, take_context, &passed);
		pthread_join(thread, NULL);
		need(passed, "the other thread");
	}
}

static void use_opencl(void)
{
	cl_platform_id platform = NULL;
	cl_device_id device = NULL;
	need(!clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
	if (makes("cl-from-type")) {
		const cl_context_properties only[] = {CL_CONTEXT_PLATFORM,
						      (cl_context_properties)platform, 0};
		cl_int error = 0;
		clCreateContextFromType(only, CL_DEVICE_TYPE_GPU, NULL, NULL, &error);
		need(!error, "clCreateContextFromType");
	}
	cl_device_type type = makes("cl-gpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL;
	need(!clGetDeviceIDs(platform, type, 1, &device, NULL), "clGetDeviceIDs");
	cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
					      (cl_context_properties)platform,
					      CL_GL_CONTEXT_KHR,
					      (cl_context_properties)context,
					      CL_EGL_DISPLAY_KHR,
					      (cl_context_properties)display,
					      0};
	if (makes("cl-twice")) {
		properties[2] = CL_CONTEXT_PLATFORM;
		properties[3] = (cl_context_properties)platform;
		properties[4] = 0;
	} else if (makes("cl-no-display")) {
		properties[4] = 0;
	} else if (!makes("cl-share") && !makes("cl-share-or-copy")) {
		properties[2] = 0;
	}
	cl_context compute = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
	if (!compute && makes("cl-share-or-copy")) {
		properties[2] = 0;
		compute = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
	}
	need(compute, "clCreateContext");
	need(clCreateCommandQueue(compute, device, 0, NULL), "clCreateCommandQueue");
	if (makes("cl-bad-kernel") || makes("cl-kernel")) {
		const char *source = makes("cl-kernel")
					     ? "kernel void f(void) {}"
					     : "kernel void f(void) { undeclared_name; }";
		cl_program program = clCreateProgramWithSource(compute, 1, &source, NULL, NULL);
		need(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "clBuildProgram");
	}
}

int main(int argc, char **argv)
{
	names = argv + 1;
	open_display();
	choose_config();
	make_context();
	if (argc > 1 && strncmp(argv[1], "cl", 2) == 0) {
		use_opencl();
	}
	return makes("exit-3") ? 3 : 0;
}
