#include "api/setup.h"

/* clang-format off */
#define CALLS(names, stage, goal, needed, reached) \
	{names, STAGE_##stage, GOAL_##goal, MILESTONE_##needed, MILESTONE_##reached}

static const struct setup_call shared_context = CALLS("", CL_GL_CONTEXT, SHARING, READY, READY);

static const struct setup_call calls[] = {
	CALLS("eglQueryDevicesEXT", EGL_DEVICES, GRAPHICS, OPENED, NONE),
	CALLS("eglGet*Display*", EGL_DISPLAY, GRAPHICS, OPENED, NONE),
	CALLS("eglInitialize", EGL_DISPLAY, GRAPHICS, OPENED, OPENED),
	CALLS("eglTerminate", EGL_DISPLAY, NONE, NONE, NONE),
	CALLS("eglChooseConfig", EGL_CONFIG, GRAPHICS, CONFIGURED, CONFIGURED),
	CALLS("eglBindAPI", EGL_CONTEXT, GRAPHICS, CREATED, NONE),
	CALLS("eglCreateContext", EGL_CONTEXT, GRAPHICS, CREATED, CREATED),
	CALLS("eglCreate*Surface*", EGL_CONTEXT, GRAPHICS, READY, NONE),
	CALLS("eglMakeCurrent", EGL_CONTEXT, GRAPHICS, READY, READY),
	CALLS("egl*", EGL_LOAD, GRAPHICS, OPENED, NONE),

	CALLS("clGetDeviceIDs", CL_DEVICES, COMPUTE, OPENED, OPENED),
	CALLS("clCreateContext*", CL_COMPUTE, COMPUTE, READY, READY),
	CALLS("clCreateCommandQueue* clBuildProgram", CL_COMPUTE, COMPUTE, IN_USE, IN_USE),
	CALLS("clGetGLContextInfoKHR", CL_GL_CONTEXT, SHARING, OPENED, OPENED),
	CALLS("clCreateFromGL*", CL_GL_SHARE, SHARING, IN_USE, IN_USE),
	CALLS("cl*", CL_LOAD, COMPUTE, OPENED, NONE),

	CALLS("vkEnumeratePhysicalDevices", VK_DEVICES, GRAPHICS, OPENED, OPENED),
	CALLS("vkCreateDevice", VK_DEVICE, GRAPHICS, READY, READY),
	CALLS("vk*", VK_INSTANCE, GRAPHICS, OPENED, NONE),

	/* Many programs start CUDA only to see whether there is any. */
	CALLS("cuGraphicsGL*", ROUTE, CUDA_GL, READY, READY),
	CALLS("cuGL*", ROUTE, CUDA_GL, OPENED, OPENED),
	CALLS("cu*", ROUTE, NONE, NONE, NONE),

	CALLS("XOpenDisplay xcb_connect wl_display_connect", GLX_DISPLAY, GRAPHICS, OPENED, OPENED),
	CALLS("glXChoose*", GLX_CONTEXT, GRAPHICS, CONFIGURED, CONFIGURED),
	CALLS("glXCreate*", GLX_CONTEXT, GRAPHICS, CREATED, CREATED),
	CALLS("glXMake*", GLX_CONTEXT, GRAPHICS, READY, READY),
	CALLS("glX*", GLX_LOAD, GRAPHICS, OPENED, NONE),

	CALLS("OSMesaCreate*", OSMESA_CONTEXT, GRAPHICS, CREATED, CREATED),
	CALLS("OSMesaMakeCurrent", OSMESA_CONTEXT, GRAPHICS, READY, READY),
	CALLS("OSMesa*", OSMESA_LOAD, GRAPHICS, OPENED, NONE),
	CALLS(NULL, UNKNOWN, NONE, NONE, NONE),
};
/* clang-format on */

const char *setup_argument(const struct step *step, const char *name)
{
	return variables_text(step->arguments, name);
}

const struct setup_call *setup_call_of(const struct step *step)
{
	/* A driver with no sharing may pass over a GL context that comes with no display. */
	bool is_passed_over = step->status == STATUS_PASS &&
			      !*setup_argument(step, "CL_EGL_DISPLAY_KHR") &&
			      !*setup_argument(step, "CL_GLX_DISPLAY_KHR");
	if (text_starts(step->call, "clCreateContext") &&
	    *setup_argument(step, "CL_GL_CONTEXT_KHR") && !is_passed_over) {
		return &shared_context;
	}
	const struct setup_call *call = calls;
	while (call->names && !text_matches(step->call, call->names)) {
		call++;
	}
	return call;
}

static bool finds_nothing(const struct step *step)
{
	return step->status == STATUS_PASS && text_is(step->result, "0") &&
	       text_matches(step->call, "*Choose* eglQueryDevicesEXT vkEnumerate* clGet*IDs");
}

bool setup_has_failed(const struct step *step)
{
	return step->status != STATUS_PASS || finds_nothing(step);
}

enum milestone setup_reached(const struct step *step)
{
	bool releases = text_is(setup_argument(step, "ctx"), "0");
	return setup_has_failed(step) || releases ? MILESTONE_NONE : setup_call_of(step)->reached;
}

bool setup_is_consequence(const struct step *step)
{
	FOR_EACH (name, text_words("dpy config ctx context program instance physicalDevice")) {
		if (text_is(setup_argument(step, name), "0")) {
			return true;
		}
	}
	if (text_is(step->error, "EGL_NOT_INITIALIZED")) {
		return !text_is(step->call, "eglInitialize");
	}
	/* After a failed call, a handle may be any garbage. */
	return text_matches(
		step->error,
		"EGL_BAD_DISPLAY EGL_BAD_CONFIG EGL_BAD_CONTEXT EGL_BAD_DEVICE_EXT CL_INVALID_PLATFORM "
		"CL_INVALID_DEVICE CL_INVALID_CONTEXT CL_INVALID_PROGRAM CL_INVALID_VALUE");
}

bool setup_needs_window_system(const struct step *step)
{
	return setup_call_of(step)->stage == STAGE_GLX_DISPLAY ||
	       text_matches(setup_argument(step, "platform"), "*_X11_* *_XCB_* *_WAYLAND_*");
}

const char *setup_describe(const struct step *step)
{
	if (finds_nothing(step)) {
		return text_format("%s finds no %s, and sets no error", step->call,
				   text_has(step->call, "Choose") ? "config" : "device");
	}
	if (step->status == STATUS_FAIL && !step->code && !*step->message) {
		return text_format("%s fails", step->call);
	}
	return step_describe(step);
}

const char *setup_describe_call(const struct step *step)
{
	struct texts arguments = {0};
	FOR_EACH (argument, step->arguments) {
		if (argument->value && *argument->value &&
		    !text_matches(argument->value, "0x???????*")) {
			PUSH(arguments, text_format("%s=%s", argument->name, argument->value));
		}
	}
	return text_format("%s(%s)", step->call, texts_join(arguments, ", "));
}

int setup_version_asked(const struct step *step)
{
	int asked = 0;
	FOR_EACH (argument, step->arguments) {
		int number = text_number(text_or(argument->value, "")) % 100;
		asked += text_has(argument->name, "MAJOR_VERSION") ? 10 * number : 0;
		asked += text_has(argument->name, "MINOR_VERSION") ? number : 0;
	}
	return asked;
}
