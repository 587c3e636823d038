/* EGL exports a texture as a dma-buf, and OpenCL imports it. */
#include "probe/routes/route.h"

static const char *connect_ends(struct ends *ends)
{
	if (!ends_import(ends, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR,
			 "cl_khr_external_memory_dma_buf") ||
	    !ends_have_images(ends)) {
		return call_failed() ? "" : "OpenCL does not import dma-bufs as images";
	}
	ends_open_gl(ends);
	if (!text_has_word(ends->gl->display_extensions, "EGL_MESA_image_dma_buf_export") ||
	    !EGL_FIND(eglExportDMABUFImageMESA)) {
		return call_failed() ? "" : "EGL lacks EGL_MESA_image_dma_buf_export";
	}
	ends_open_cl(ends);
	return "";
}

static void open_frame(struct frame *frame)
{
	/* The driver fills one entry for each plane, of which there can be four. */
	int fds[4] = {-1};
	EGLint pitches[4] = {0};
	EGLint offsets[4] = {0};
	EGLImageKHR image = egl_image_open(frame);
	EGL_DO(eglExportDMABUFImageMESA, frame->ends->gl->display, image, fds, pitches, offsets);
	external_import(frame, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, fds[0], 0,
			(size_t)pitches[0]);
}

const struct route_driver route_dma_buf = {
	.has_images = true,
	.needs_images = true,
	.connect = connect_ends,
	.open = open_frame,
	.to_compute = external_acquire,
	.to_gl = external_release,
};
