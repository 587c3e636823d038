/*
 * EGL exports a texture as a dma-buf, and OpenCL imports it as a buffer. As an image it could not
 * be described: OpenCL has no words for an offset or a modifier, and Intel refuses a row pitch.
 */
#include <drm_fourcc.h>
#include <inttypes.h>
#include <unistd.h>

#include "probe/routes/route.h"

#define MAX_PLANES 4

/* Row y of the frame starts offset + y * pitch bytes into the dma-buf. */
struct plane {
	int fd;
	size_t offset;
	size_t pitch;
	/* The rows side by side, for the kernel. NULL where the dma-buf already has them so. */
	cl_mem packed;
};

/* Returns what keeps OpenCL from reading the image row by row, or "". */
static const char *query_layout(const struct ends *ends, EGLImageKHR image)
{
	/* Without the query, the proof shows whether the layout is linear. */
	if (!EGL_FIND(eglExportDMABUFImageQueryMESA)) {
		return "";
	}
	int fourcc = 0;
	int planes = 0;
	EGLuint64KHR modifiers[MAX_PLANES] = {DRM_FORMAT_MOD_INVALID};
	if (!EGL_DO(eglExportDMABUFImageQueryMESA, ends->gl->display, image, &fourcc, &planes,
		    modifiers)) {
		return "";
	}
	if (planes != 1) {
		return text_format("EGL exports %d planes, and OpenCL imports one", planes);
	}
	if (modifiers[0] == DRM_FORMAT_MOD_INVALID) {
		return "EGL exports an unknown layout (no modifier), and OpenCL needs a linear one";
	}
	if (modifiers[0] != DRM_FORMAT_MOD_LINEAR) {
		return text_format("EGL exports a tiled layout (modifier 0x%016" PRIX64
				   "), and OpenCL needs a linear one",
				   modifiers[0]);
	}
	/* DRM names the channels from the high bits down, so its ABGR is the bytes R, G, B, A. */
	if ((uint32_t)fourcc != DRM_FORMAT_ABGR8888) {
		return text_format("EGL exports another format than RGBA (fourcc 0x%08X)",
				   (unsigned)fourcc);
	}
	return "";
}

/* Gives the frame a texture, and exports it. Returns why OpenCL cannot use its layout, or "". */
static const char *export_texture(struct frame *frame, struct plane *plane)
{
	EGLImageKHR image = egl_image_open(frame);
	const char *obstacle = query_layout(frame->ends, image);
	int fds[MAX_PLANES] = {-1};
	EGLint pitches[MAX_PLANES] = {0};
	EGLint offsets[MAX_PLANES] = {0};
	if (*obstacle || !EGL_DO(eglExportDMABUFImageMESA, frame->ends->gl->display, image, fds,
				 pitches, offsets)) {
		return obstacle;
	}
	*plane = (struct plane){fds[0], (size_t)offsets[0], (size_t)pitches[0], NULL};
	if (pitches[0] < 4 * frame->width || offsets[0] < 0 || pitches[0] % 4 || offsets[0] % 4) {
		return text_format(
			"EGL exports rows that a kernel cannot address (offset %d, pitch %d)",
			offsets[0], pitches[0]);
	}
	return "";
}

static const char *connect_ends(struct ends *ends)
{
	if (!ends_import(ends, CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR,
			 "cl_khr_external_memory_dma_buf")) {
		return call_failed() ? "" : "OpenCL does not import dma-bufs";
	}
	/* A texture is proved only on a device that has images. */
	if (!ends_have_images(ends)) {
		return call_failed() ? "" : "the OpenCL device has no images";
	}
	ends_open_gl(ends);
	if (!text_has_word(ends->gl->display_extensions, "EGL_MESA_image_dma_buf_export") ||
	    !EGL_FIND(eglExportDMABUFImageMESA)) {
		return call_failed() ? "" : "EGL lacks EGL_MESA_image_dma_buf_export";
	}
	/* The driver chooses the layout, and tells it only of a texture that exists. */
	struct frame sample = {.ends = ends, .width = PROOF_WIDTH, .height = PROOF_HEIGHT};
	struct plane plane = {.fd = -1};
	const char *obstacle = export_texture(&sample, &plane);
	if (plane.fd >= 0) {
		close(plane.fd);
	}
	if (!*obstacle) {
		ends_open_cl(ends);
	}
	return obstacle;
}

static void open_frame(struct frame *frame)
{
	struct plane *plane = frame->own = NEW(struct plane);
	const char *obstacle = export_texture(frame, plane);
	if (*obstacle) {
		call_fail("eglExportDMABUFImageMESA", "at %d by %d, %s", frame->width,
			  frame->height, obstacle);
	}
	/* The last row need not have its padding. */
	size_t size = plane->offset + (size_t)(frame->height - 1) * plane->pitch +
		      4 * (size_t)frame->width;
	const cl_mem_properties handle[] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR,
					    (cl_mem_properties)plane->fd, 0};
	frame->memory = CL_MAKE(clCreateBufferWithProperties, frame->ends->cl->context, handle,
				CL_MEM_READ_WRITE, size, NULL);
	if (size != frame->size) {
		plane->packed = CL_MAKE(clCreateBuffer, frame->ends->cl->context, CL_MEM_READ_WRITE,
					frame->size, NULL);
	}
}

static void compute(struct frame *frame, uint32_t key, uint32_t *seen)
{
	const struct plane *plane = frame->own;
	struct cl_session *session = frame->ends->cl;
	const size_t start[3] = {plane->offset, 0, 0};
	const size_t origin[3] = {0};
	const size_t region[3] = {4 * (size_t)frame->width, (size_t)frame->height, 1};
	cl_mem pixels = plane->packed ? plane->packed : frame->memory;
	if (plane->packed) {
		CL_DO(clEnqueueCopyBufferRect, session->queue, frame->memory, pixels, start, origin,
		      region, plane->pitch, 0, 0, 0, 0, NULL, NULL);
	}
	if (seen) {
		CL_DO(clEnqueueReadBuffer, session->queue, pixels, CL_TRUE, 0, frame->size, seen, 0,
		      NULL, NULL);
	}
	compute_run(session, pixels, frame->size / 4, key);
	if (plane->packed) {
		CL_DO(clEnqueueCopyBufferRect, session->queue, pixels, frame->memory, origin, start,
		      region, 0, 0, plane->pitch, 0, 0, NULL, NULL);
	}
}

const struct route_driver route_dma_buf = {
	.has_images = true,
	.needs_images = true,
	.connect = connect_ends,
	.open = open_frame,
	.to_compute = external_acquire,
	.to_gl = external_release,
	.compute = compute,
};
