// cc gl-sharing.c -o gl-sharing -lEGL -lOpenGL -lOpenCL
/* Shares a buffer between a headless EGL context and OpenCL, by cl_khr_gl_sharing. */
#include "setup.h"

#include "opencl.h"

#include "shared-buffer.h"

static int has_partner(void)
{
	return find_cl_device("cl_khr_gl_sharing");
}

int main(void)
{
	open_gl(has_partner);
	const cl_context_properties properties[] = {
		CL_CONTEXT_PLATFORM,
		(cl_context_properties)platform,
		CL_GL_CONTEXT_KHR,
		(cl_context_properties)eglGetCurrentContext(),
		CL_EGL_DISPLAY_KHR,
		(cl_context_properties)eglGetCurrentDisplay(),
		0,
	};
	open_cl(properties);
	run_frames();
	puts("gl-sharing: the data made the round trip");
	return 0;
}
