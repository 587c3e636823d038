// cc dma-buf.c -o dma-buf -lEGL -lOpenGL -lOpenCL
/*
 * Draws into a texture, exports it as a dma-buf, and lets a kernel change it in place. OpenCL
 * cannot be told of tiling or of an offset, and Intel's refuses a row pitch for an image. So the
 * texture must be linear, and OpenCL imports it as a plain buffer.
 *
 * Debian: apt-get install gcc libc6-dev libegl-dev libgl-dev libopengl-dev ocl-icd-opencl-dev
 * Fedora: dnf install gcc libglvnd-devel ocl-icd-devel opencl-headers
 */
#include "base.h"

#include "headless.h"

#include "opencl.h"

#include "import.h"

#include "external.h"

#include "draw.h"

#include "texture.h"

/* Row y of the frame starts offset + y * pitch bytes into the dma-buf. */
struct plane {
	int fd;
	size_t offset, pitch;
};

static int export_texture(struct plane *plane);

int main(void)
{
	struct plane plane = {-1, 0, 0};
	do {
		next_pair();
	} while (!cl_imports(CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR,
			     "cl_khr_external_memory_dma_buf") ||
		 !may_be_one_gpu() || !export_texture(&plane) || !open_cl(NULL));

	/* The import may take over the descriptor, so it is neither used nor closed afterwards. */
	const cl_mem_properties handle[] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR,
					    (cl_mem_properties)plane.fd, 0};
	const size_t row = BYTES / HEIGHT;
	const size_t span = (HEIGHT - 1) * plane.pitch + row;
	cl_int code = CL_SUCCESS;
	cl_mem shared = clCreateBufferWithProperties(context, handle, CL_MEM_READ_WRITE,
						     plane.offset + span, NULL, &code);
	check_cl(code, "clCreateBufferWithProperties");

	static uint32_t seen[PIXELS], result[PIXELS];
	for (int frame = 0; frame < FRAMES; frame++) {
		draw_frame();
		GL(glFinish()); /* GL must be done before OpenCL takes the memory */
		hand_over("clEnqueueAcquireExternalMemObjectsKHR", shared);
		for (size_t y = 0; y < HEIGHT; y++) {
			CL(clEnqueueReadBuffer(queue, shared, CL_TRUE,
					       plane.offset + y * plane.pitch, row,
					       &seen[y * WIDTH], 0, NULL, NULL));
		}
		invert(shared, plane.offset / 4, span / 4); /* with the padding between the rows */
		hand_over("clEnqueueReleaseExternalMemObjectsKHR", shared);
		CL(clFinish(queue)); /* and OpenCL before GL takes it back */
		GL(glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, result));
		check_drawn(seen);
		check_inverted(seen, result);
	}
	CL(clReleaseMemObject(shared));
	puts("dma-buf: the data made the round trip");
	return 0;
}

/* DRM_FORMAT_ABGR8888, whose bytes are R, G, B, A; and DRM_FORMAT_MOD_LINEAR and _INVALID. */
#define FOURCC_RGBA 0x34324241
#define MODIFIER_LINEAR 0
#define MODIFIER_UNKNOWN 0x00FFFFFFFFFFFFFF

static int is_linear_rgba(EGLImageKHR image)
{
	PFNEGLEXPORTDMABUFIMAGEQUERYMESAPROC query =
		(PFNEGLEXPORTDMABUFIMAGEQUERYMESAPROC)eglGetProcAddress(
			"eglExportDMABUFImageQueryMESA");
	if (!query) {
		return 1; /* the pixels will show whether it is */
	}
	int fourcc = 0;
	int planes = 0;
	EGLuint64KHR modifiers[4] = {MODIFIER_UNKNOWN};
	if (!query(gl_display, image, &fourcc, &planes, modifiers)) {
		return reject("%s: eglExportDMABUFImageQueryMESA gave EGL error 0x%04X", gl_name,
			      (unsigned)eglGetError());
	}
	if (planes != 1) {
		return reject("%s exports %d planes, and OpenCL imports one", gl_name, planes);
	}
	if (modifiers[0] == MODIFIER_UNKNOWN) {
		return reject("%s exports an unknown layout (no modifier)", gl_name);
	}
	if (modifiers[0] != MODIFIER_LINEAR) {
		return reject("%s exports a tiled layout (modifier 0x%016llX)", gl_name,
			      (unsigned long long)modifiers[0]);
	}
	if (fourcc != FOURCC_RGBA) {
		return reject("%s exports another format than RGBA (fourcc 0x%08X)", gl_name,
			      (unsigned)fourcc);
	}
	return 1;
}

static int export_texture(struct plane *plane)
{
	if (!has_word(eglQueryString(gl_display, EGL_EXTENSIONS),
		      "EGL_MESA_image_dma_buf_export")) {
		return reject("%s lacks EGL_MESA_image_dma_buf_export", gl_name);
	}
	EGLImageKHR image = new_egl_image();
	if (!is_linear_rgba(image)) {
		return 0;
	}
	int fds[4] = {-1};
	EGLint pitches[4] = {0};
	EGLint offsets[4] = {0};
	if (!EXTENSION(eglExportDMABUFImageMESA)(gl_display, image, fds, pitches, offsets)) {
		return reject("%s: eglExportDMABUFImageMESA gave EGL error 0x%04X", gl_name,
			      (unsigned)eglGetError());
	}
	if (pitches[0] < 4 * WIDTH || offsets[0] < 0 || pitches[0] % 4 || offsets[0] % 4) {
		return reject("%s exports rows that a kernel cannot address (offset %d, pitch %d)",
			      gl_name, offsets[0], pitches[0]);
	}
	plane->fd = fds[0];
	plane->offset = (size_t)offsets[0];
	plane->pitch = (size_t)pitches[0];
	return 1;
}
