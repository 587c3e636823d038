// cc egl-image.c -o egl-image -lEGL -lOpenGL -lOpenCL
/* Shares a texture with OpenCL as an EGL image, by cl_khr_egl_image. */
#include "setup.h"

#include "opencl.h"

#include "texture.h"

#include <CL/cl_egl.h>

static int has_partner(void)
{
	return find_cl_device("cl_khr_egl_image");
}

int main(void)
{
	open_gl(has_partner);
	open_cl((cl_context_properties[]){CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0});
	cl_mem image = CL_PROC(clCreateFromEGLImageKHR)(
		context, eglGetCurrentDisplay(), make_image(), CL_MEM_READ_WRITE, NULL, &error);
	need_cl(error, "clCreateFromEGLImageKHR");
	run_frames(image, CL_PROC(clEnqueueAcquireEGLObjectsKHR),
		   CL_PROC(clEnqueueReleaseEGLObjectsKHR));
	puts("egl-image: the data made the round trip");
	return 0;
}
