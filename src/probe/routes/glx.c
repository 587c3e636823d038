/*
 * cl_khr_gl_sharing with a GLX context. It needs an X server, so it is not
 * headless, but it shows whether a refusal is of EGL alone. Its few functions
 * are declared here so that building needs no X11 headers.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "probe/routes/route.h"

#define GLX_DRAWABLE_TYPE 0x8010
#define GLX_RGBA_TYPE 0x8014
#define GLX_PBUFFER_HEIGHT 0x8040
#define GLX_PBUFFER_WIDTH 0x8041
#define GLX_PBUFFER_BIT 4

static struct {
	void *(*XOpenDisplay)(const char *name);
	void **(*glXChooseFBConfig)(void *display, int screen, const int *wanted, int *count);
	void *(*glXCreateNewContext)(void *display, void *config, int type, void *share,
				     int direct);
	unsigned long (*glXCreatePbuffer)(void *display, void *config, const int *size);
	int (*glXMakeContextCurrent)(void *display, unsigned long draw, unsigned long read,
				     void *context);
	void *(*glXGetProcAddressARB)(const char *name);
} glx;

#define GLX_CALL(function, ...) (call_begin(#function) ? glx.function(__VA_ARGS__) : 0)

static bool glx_end(bool ok)
{
	return call_end(ok, CODES_GL, 0);
}

static bool load(void)
{
	void *x11 = call_open("libX11.so.6", RTLD_LAZY | RTLD_GLOBAL);
	void *libgl = call_open("libGL.so.1", RTLD_LAZY | RTLD_GLOBAL);
#define BIND(library, name) call_bind((void *)&glx.name, dlsym(library, #name), #name)
	return x11 && libgl && BIND(x11, XOpenDisplay) && BIND(libgl, glXChooseFBConfig) &&
	       BIND(libgl, glXCreateNewContext) && BIND(libgl, glXCreatePbuffer) &&
	       BIND(libgl, glXMakeContextCurrent) && BIND(libgl, glXGetProcAddressARB);
}

static const char *connect_ends(struct ends *ends)
{
	call_stage(STAGE_ROUTE);
	if (!*text_or(getenv("DISPLAY"), "")) {
		return "DISPLAY is not set";
	}
	if (!load()) {
		return step_describe(call_forgive());
	}
	void *display = GLX_CALL(XOpenDisplay, NULL);
	call_ignore();
	if (!display) {
		return "the X server at DISPLAY is not reachable";
	}
	int count = 0;
	void **configs = GLX_CALL(glXChooseFBConfig, display, 0,
				  (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, 0}, &count);
	if (!glx_end(configs && count > 0) || !configs) {
		return "";
	}
	void *context = GLX_CALL(glXCreateNewContext, display, configs[0], GLX_RGBA_TYPE, NULL, 1);
	glx_end(context != NULL);
	const int size[] = {GLX_PBUFFER_WIDTH, 16, GLX_PBUFFER_HEIGHT, 16, 0};
	unsigned long pbuffer = GLX_CALL(glXCreatePbuffer, display, configs[0], size);
	glx_end(pbuffer != 0);
	glx_end(GLX_CALL(glXMakeContextCurrent, display, pbuffer, pbuffer, context));
	gl_bind(glx.glXGetProcAddressARB);
	const char *renderer = gl_string(GL_RENDERER);

	ends->target = cl_target(ends->task);
	call_stage(STAGE_ROUTE);
	call_note(text_format("GLX renders on %s", renderer));
	ends_share(ends, context, CL_GLX_DISPLAY_KHR, display);
	return "";
}

const struct route_driver route_glx = {
	.has_buffers = true,
	.has_images = true,
	.connect = connect_ends,
	.open = gl_sharing_open,
	.to_compute = gl_sharing_acquire,
	.to_gl = gl_sharing_release,
};
