/* cl_khr_egl_image: OpenCL wraps an EGL image of a texture. */
#include "probe/routes/route.h"

/* The extension requires only CL_MEM_READ_ONLY, and has two errors for flags that are not offered.
 */
static bool refuses_writing(const struct ends *ends)
{
	struct frame frame = {.ends = ends, .width = PROOF_WIDTH, .height = PROOF_HEIGHT};
	EGLImageKHR image = egl_image_open(&frame);
	if (call_failed()) {
		return false;
	}
	CL_MAKE(clCreateFromEGLImageKHR, ends->cl->context, ends->gl->display, image,
		CL_MEM_READ_WRITE, NULL);
	if (cl.error != CL_INVALID_VALUE && cl.error != CL_INVALID_OPERATION) {
		return false;
	}
	call_forgive();
	return true;
}

static const char *connect_ends(struct ends *ends)
{
	ends->target = cl_target(ends->task);
	if (!text_has_word(cl_text(ends->target, CL_DEVICE_EXTENSIONS), "cl_khr_egl_image") ||
	    !ends_have_images(ends)) {
		return call_failed() ? "" : "OpenCL lacks cl_khr_egl_image";
	}
	ends_open_gl(ends);
	ends_open_cl(ends);
	CL_FIND(ends->target.platform, clCreateFromEGLImageKHR);
	CL_FIND(ends->target.platform, clEnqueueAcquireEGLObjectsKHR);
	CL_FIND(ends->target.platform, clEnqueueReleaseEGLObjectsKHR);
	ends->read_only = refuses_writing(ends);
	return "";
}

EGLImageKHR egl_image_open(struct frame *frame)
{
	const struct gl_context *context = frame->ends->gl;
	frame->object = gl_texture(frame->width, frame->height);
	if (!EGL_FIND(eglCreateImageKHR)) {
		call_fail("eglCreateImageKHR", "EGL lacks it");
	}
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): EGL takes the texture's name as a pointer */
	EGLClientBuffer texture = (EGLClientBuffer)(uintptr_t)frame->object;
	EGLImageKHR image = EGL_CALL(eglCreateImageKHR, context->display, context->handle,
				     EGL_GL_TEXTURE_2D_KHR, texture, NULL);
	egl_end(image != EGL_NO_IMAGE_KHR);
	return image;
}

static void open_frame(struct frame *frame)
{
	const struct ends *ends = frame->ends;
	EGLImageKHR image = egl_image_open(frame);
	frame->memory =
		CL_MAKE(clCreateFromEGLImageKHR, ends->cl->context, ends->gl->display, image,
			ends->read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE, NULL);
}

static void acquire(struct frame *frame)
{
	CL_DO(clEnqueueAcquireEGLObjectsKHR, frame->ends->cl->queue, 1, &frame->memory, 0, NULL,
	      NULL);
}

static void release(struct frame *frame)
{
	CL_DO(clEnqueueReleaseEGLObjectsKHR, frame->ends->cl->queue, 1, &frame->memory, 0, NULL,
	      NULL);
	CL_DO(clFinish, frame->ends->cl->queue);
}

const struct route_driver route_egl_image = {
	.has_images = true,
	.needs_images = true,
	.connect = connect_ends,
	.open = open_frame,
	.to_compute = acquire,
	.to_gl = release,
};
