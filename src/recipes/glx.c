// cc glx.c -o glx -lEGL -lGL -lX11 -lOpenCL
/*
 * Shares a buffer between a GLX context and OpenCL. It needs an X server; for NVIDIA under Xvfb,
 * also set __GLX_VENDOR_LIBRARY_NAME=nvidia.
 */
#include "setup.h"

#include "opencl.h"

#include "shared-buffer.h"

#include <GL/glx.h>

int main(void)
{
	Display *display = XOpenDisplay(NULL);
	need(display != NULL, "no X server is reachable at DISPLAY");
	const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None};
	const int size[] = {GLX_PBUFFER_WIDTH, 16, GLX_PBUFFER_HEIGHT, 16, None};
	int count = 0;
	GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
	need(configs && count > 0, "glXChooseFBConfig");
	GLXContext gl = glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, NULL, True);
	GLXPbuffer pbuffer = glXCreatePbuffer(display, configs[0], size);
	need(gl && glXMakeContextCurrent(display, pbuffer, pbuffer, gl), "glXMakeContextCurrent");

	/* NVIDIA can share with GLX without listing the extension, so it is not asked for. */
	need(find_cl_device(""), "there is no OpenCL device");
	const cl_context_properties properties[] = {
		CL_CONTEXT_PLATFORM,
		(cl_context_properties)platform,
		CL_GL_CONTEXT_KHR,
		(cl_context_properties)gl,
		CL_GLX_DISPLAY_KHR,
		(cl_context_properties)display,
		0,
	};
	open_cl(properties);
	run_frames();
	puts("glx: the data made the round trip");
	return 0;
}
