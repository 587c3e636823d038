// cc gl-sharing.c -o gl-sharing -lEGL -lOpenGL -lOpenCL
/*
 * Shares a buffer between a headless EGL context and OpenCL, by cl_khr_gl_sharing.
#ifdef VARIANT_OTHER_API
 * This variant is for drivers that share only with an OpenGL ES context: see open_display.
#endif
#ifdef VARIANT_CORE_PROFILE
 * This variant is for drivers that share only with a core profile context: see open_display.
#endif
#ifdef VARIANT_PBUFFER
 * This variant is for drivers that share only while a pbuffer is current: see make_current.
#endif
#ifdef VARIANT_NO_CONFIG
 * This variant is for drivers that share only with a context that has no config: see open_context.
#endif
#ifdef VARIANT_NOT_CURRENT
 * This variant is for drivers that refuse a GL context that is current: see share_context.
#endif
 *
 * Debian: apt-get install gcc libc6-dev libegl-dev libgl-dev libopengl-dev ocl-icd-opencl-dev
 * Fedora: dnf install gcc libglvnd-devel ocl-icd-devel opencl-headers
 */
#include "base.h"

#include "headless.h"

#include "opencl.h"

#include "buffer.h"

static int share_context(void);
static void share_frames(void);

int main(void)
{
	/* Go through the GL contexts and OpenCL devices until two agree to share. */
	do {
		next_pair();
	} while (!share_context());

	/* GL fills a buffer, a kernel inverts it in place, and GL checks the result. */
	share_frames();
	puts("gl-sharing: the data made the round trip");
	return 0;
}

static int share_context(void)
{
	const cl_context_properties gl[] = {CL_GL_CONTEXT_KHR, (cl_context_properties)gl_context,
					    CL_EGL_DISPLAY_KHR, (cl_context_properties)gl_display};
#ifdef VARIANT_NOT_CURRENT
	eglMakeCurrent(gl_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	int shared = open_cl(gl);
	if (!eglMakeCurrent(gl_display, gl_surface, gl_surface, gl_context)) {
		fail("eglMakeCurrent gave EGL error 0x%04X", (unsigned)eglGetError());
	}
	return shared;
#else
	return open_cl(gl);
#endif
}

#include "shared-buffer.h"
