// cc egl-image.c -o egl-image -lEGL -lOpenGL -lOpenCL
/*
 * Draws into a texture, and hands it to OpenCL as an EGL image, by cl_khr_egl_image.
 * Where the driver brings its own libEGL and libGLESv2, link -lGLESv2 in place of -lOpenGL.
 *
 * Debian: apt-get install gcc libc6-dev libegl-dev libgl-dev libopengl-dev ocl-icd-opencl-dev
 * Fedora: dnf install gcc libglvnd-devel ocl-icd-devel opencl-headers
 */
#include "base.h"

#include "headless.h"

#include "opencl.h"

#include "import.h"

#include "draw.h"

#include "texture.h"

#include <CL/cl_egl.h>

static int cl_wraps_images(void);
static cl_mem wrap_image(EGLImageKHR image, cl_mem_flags flags, cl_int *code);

int main(void)
{
	do {
		next_pair();
	} while (!cl_wraps_images() || !may_be_one_gpu() || !open_cl(NULL));

	/* A driver need only offer the image read-only. Then the result stays in OpenCL. */
	EGLImageKHR texture = new_egl_image();
	cl_int code = CL_SUCCESS;
	cl_mem image = wrap_image(texture, CL_MEM_READ_WRITE, &code);
	int read_only = code == CL_INVALID_VALUE || code == CL_INVALID_OPERATION;
	if (read_only) {
		image = wrap_image(texture, CL_MEM_READ_ONLY, &code);
	}
	check_cl(code, "clCreateFromEGLImageKHR");

	/* OpenCL 1.2 cannot change an image in place, so the kernel gets a copy on the device. */
	const size_t origin[3] = {0, 0, 0};
	const size_t region[3] = {WIDTH, HEIGHT, 1};
	cl_mem work = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, &code);
	check_cl(code, "clCreateBuffer");

	static uint32_t seen[PIXELS], result[PIXELS];
	for (int frame = 0; frame < FRAMES; frame++) {
		draw_frame();
		GL(glFinish()); /* GL must be done before OpenCL takes the image */
		hand_over("clEnqueueAcquireEGLObjectsKHR", image);
		CL(clEnqueueCopyImageToBuffer(queue, image, work, origin, region, 0, 0, NULL,
					      NULL));
		CL(clEnqueueReadBuffer(queue, work, CL_TRUE, 0, BYTES, seen, 0, NULL, NULL));
		invert(work, 0, PIXELS);
		if (read_only) {
			CL(clEnqueueReadBuffer(queue, work, CL_TRUE, 0, BYTES, result, 0, NULL,
					       NULL));
		} else {
			CL(clEnqueueCopyBufferToImage(queue, work, image, 0, origin, region, 0,
						      NULL, NULL));
		}
		hand_over("clEnqueueReleaseEGLObjectsKHR", image);
		CL(clFinish(queue)); /* and OpenCL before GL takes it back */
		if (!read_only) {
			GL(glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, result));
		}
		check_drawn(seen);
		check_inverted(seen, result);
	}
	CL(clReleaseMemObject(image));
	puts(read_only
		     ? "egl-image: the data reached the kernel; the image is read-only, so none goes back"
		     : "egl-image: the data made the round trip");
	return 0;
}

static cl_mem wrap_image(EGLImageKHR image, cl_mem_flags flags, cl_int *code)
{
	__typeof__(&clCreateFromEGLImageKHR) create =
		__extension__(__typeof__(create)) cl_function("clCreateFromEGLImageKHR");
	return create(context, gl_display, image, flags, NULL, code);
}

/* ==== What this route needs ==== */

static int cl_wraps_images(void)
{
	if (!has_word(cl_extensions, "cl_khr_egl_image")) {
		return reject("%s lacks cl_khr_egl_image", cl_name);
	}
	return 1;
}
