// cc dma-buf.c -o dma-buf -lEGL -lOpenGL -lOpenCL
/* Exports a texture as a dma-buf, and imports it into OpenCL. Both must agree on its layout. */
#include "setup.h"

#include "opencl.h"

#include "texture.h"

static int has_partner(void)
{
	const char *extensions = eglQueryString(eglGetCurrentDisplay(), EGL_EXTENSIONS);
	return strstr(extensions, "EGL_MESA_image_dma_buf_export") &&
	       find_cl_device("cl_khr_external_memory");
}

int main(void)
{
	open_gl(has_partner);
	open_cl((cl_context_properties[]){CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0});

	int fds[4] = {-1}; /* one for each plane; RGBA has one */
	EGLint pitches[4] = {0};
	EGLint offsets[4] = {0};
	need((int)PROC(PFNEGLEXPORTDMABUFIMAGEMESAPROC, eglExportDMABUFImageMESA)(
		     eglGetCurrentDisplay(), make_image(), fds, pitches, offsets),
	     "eglExportDMABUFImageMESA");

	/* The import may take over the descriptor, so it is neither used nor closed afterwards. */
	const cl_mem_properties import[] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR,
					    (cl_mem_properties)fds[0], 0};
	const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
	const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
				     .image_width = WIDTH,
				     .image_height = HEIGHT,
				     .image_row_pitch = (size_t)pitches[0]};
	cl_mem image = clCreateImageWithProperties(context, import, CL_MEM_READ_WRITE, &format,
						   &shape, NULL, &error);
	need_cl(error, "clCreateImageWithProperties");

	run_frames(image, CL_PROC(clEnqueueAcquireExternalMemObjectsKHR),
		   CL_PROC(clEnqueueReleaseExternalMemObjectsKHR));

	puts("dma-buf: the data made the round trip");
	return 0;
}
