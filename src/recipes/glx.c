// cc glx.c -o glx -lGL -lX11 -lOpenCL
/*
 * Shares a buffer between a GLX context and OpenCL, by cl_khr_gl_sharing. It needs an X server;
 * for NVIDIA under Xvfb, also set __GLX_VENDOR_LIBRARY_NAME=nvidia.
 *
 * Debian: apt-get install gcc libc6-dev libgl-dev libx11-dev ocl-icd-opencl-dev
 * Fedora: dnf install gcc libglvnd-devel libX11-devel ocl-icd-devel opencl-headers
 */
#include "base.h"

#include "opencl.h"

#include "buffer.h"

#include <GL/glx.h>

static Display *display;
static GLXContext gl_context;
static int share_context(void);
static void share_frames(void);

int main(void)
{
	/* Go through the OpenCL devices until one agrees to share with the X server's GL. */
	do {
		next_pair();
	} while (!share_context());

	/* GL fills a buffer, a kernel inverts it in place, and GL checks the result. */
	share_frames();
	puts("glx: the data made the round trip");
	return 0;
}

static int share_context(void)
{
	const cl_context_properties gl[] = {CL_GL_CONTEXT_KHR, (cl_context_properties)gl_context,
					    CL_GLX_DISPLAY_KHR, (cl_context_properties)display};
	return open_cl(gl);
}

#include "shared-buffer.h"

/* ==== A GL context on the X server ==== */

/* The X server chooses the GPU, so there is only one context to try. */
static void next_gl_context(void)
{
	if (display) {
		give_up();
	}
	const char *name = getenv("DISPLAY");
	if (!name || !*name) {
		fail("GLX needs an X server, and DISPLAY is not set");
	}
	display = XOpenDisplay(name);
	if (!display) {
		fail("XOpenDisplay cannot reach an X server at DISPLAY=%s", name);
	}
	const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None};
	const int size[] = {GLX_PBUFFER_WIDTH, 16, GLX_PBUFFER_HEIGHT, 16, None};
	int count = 0;
	GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
	if (!configs || count == 0) {
		fail("glXChooseFBConfig finds no pbuffer config: the X server or its driver lacks GLX");
	}
	gl_context = glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, NULL, True);
	if (!gl_context) {
		fail("glXCreateNewContext gave no context");
	}
	GLXPbuffer pbuffer = glXCreatePbuffer(display, configs[0], size);
	if (!glXMakeContextCurrent(display, pbuffer, pbuffer, gl_context)) {
		fail("glXMakeContextCurrent refuses the context");
	}
	if (!identify_gl("GLX", glXGetProcAddressARB((const GLubyte *)"glGetUnsignedBytei_vEXT"))) {
		give_up();
	}
}
