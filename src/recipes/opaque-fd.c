#ifdef VARIANT_VULKAN
// cc opaque-fd.c -o opaque-fd -lEGL -lOpenGL -lOpenCL -lvulkan
/*
 * Shares an image between a headless EGL context and OpenCL, where clCreateContext refuses the EGL
 * display. Vulkan allocates the memory, and both APIs import it by a file descriptor.
 * "./opaque-fd buffer" shares a buffer instead, as does a device that has no images.
 *
 * Debian: apt-get install gcc libc6-dev libegl-dev libgl-dev libopengl-dev ocl-icd-opencl-dev \
 *         libvulkan-dev
 * Fedora: dnf install gcc libglvnd-devel ocl-icd-devel opencl-headers vulkan-loader-devel
 */
#else
// cc opaque-fd.c -o opaque-fd -lEGL -lOpenGL -lOpenCL -ldl
/*
 * Shares an image between a headless EGL context and OpenCL, where clCreateContext refuses the EGL
 * display. The CUDA driver allocates the memory, and both APIs import it by a file descriptor.
 * "./opaque-fd buffer" shares a buffer instead, as does a device that has no images.
 *
 * Debian: apt-get install gcc libc6-dev libegl-dev libgl-dev libopengl-dev ocl-icd-opencl-dev
 * Fedora: dnf install gcc libglvnd-devel ocl-icd-devel opencl-headers
 */
#endif
#include "base.h"

#include "headless.h"

#include "opencl.h"

#include "import.h"

#include "external.h"

#include "draw.h"

#include "buffer.h"

/* One allocation. An import takes over its descriptor, so each API gets its own. */
struct exported {
	size_t size;
	int for_gl, for_cl;
};

static int can_share(void);
static int cl_has_images(void);
static void share_image(void);
static void share_buffer(void);
static int open_exporter(void);
static struct exported export_image(void);
static struct exported export_buffer(void);

int main(int argc, char **argv)
{
	if (argc > 2 || (argc == 2 && strcmp(argv[1], "buffer") != 0)) {
		fail("the only argument is \"buffer\"");
	}
	/* Find a GPU on which GL, OpenCL and the exporter all have what it takes. */
	do {
		next_pair();
	} while (!can_share() || !open_exporter() || !open_cl(NULL));

	if (argc == 1 && cl_has_images()) {
		share_image();
		puts("opaque-fd: the data made the round trip in an image");
	} else {
		share_buffer();
		puts("opaque-fd: the data made the round trip in a buffer");
	}
#ifdef VARIANT_VULKAN
	/* Three drivers hold the memory, and their exit handlers would run in no set order. */
	fflush(stdout);
	_Exit(0);
#else
	return 0;
#endif
}

static GLuint import_into_gl(struct exported memory)
{
	GLuint imported = 0;
	EXTENSION(glCreateMemoryObjectsEXT)(1, &imported);
	check_gl("glCreateMemoryObjectsEXT");
	const GLenum type = GL_HANDLE_TYPE_OPAQUE_FD_EXT;
	EXTENSION(glImportMemoryFdEXT)(imported, memory.size, type, memory.for_gl);
	check_gl("glImportMemoryFdEXT");
	return imported;
}

/* A shader draws into the shared memory, a kernel inverts the frame, and GL reads it again. */
static void share_image(void)
{
	struct exported memory = export_image();

	/* GL sees the memory as a texture. */
	GLuint imported = import_into_gl(memory);
	GLuint texture = new_texture();
	EXTENSION(glTexStorageMem2DEXT)(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT, imported, 0);
	check_gl("glTexStorageMem2DEXT");

	/* OpenCL sees it as an image. With a row pitch of 0, the driver chooses the layout. */
	const cl_mem_properties handle[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
					    (cl_mem_properties)memory.for_cl, 0};
	const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
	cl_image_desc shape;
	memset(&shape, 0, sizeof(shape));
	shape.image_type = CL_MEM_OBJECT_IMAGE2D;
	shape.image_width = WIDTH;
	shape.image_height = HEIGHT;
	cl_int code = CL_SUCCESS;
	cl_mem image = clCreateImageWithProperties(context, handle, CL_MEM_READ_WRITE, &format,
						   &shape, NULL, &code);
	check_cl(code, "clCreateImageWithProperties");
	draw_into(texture);

	/* OpenCL 1.2 cannot change an image in place, so the kernel gets a copy on the device. */
	const size_t origin[3] = {0, 0, 0};
	const size_t region[3] = {WIDTH, HEIGHT, 1};
	cl_mem work = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, &code);
	check_cl(code, "clCreateBuffer");

	/* These two, and the reads that fill them, are only for the checks. */
	static uint32_t seen[PIXELS], result[PIXELS];
	for (int frame = 0; frame < FRAMES; frame++) {
		draw_frame();
		GL(glFinish()); /* neither driver knows of the other: GL must be done first */
		hand_over("clEnqueueAcquireExternalMemObjectsKHR", image);
		CL(clEnqueueCopyImageToBuffer(queue, image, work, origin, region, 0, 0, NULL,
					      NULL));
		CL(clEnqueueReadBuffer(queue, work, CL_TRUE, 0, BYTES, seen, 0, NULL, NULL));
		invert(work, 0, PIXELS);
		CL(clEnqueueCopyBufferToImage(queue, work, image, 0, origin, region, 0, NULL,
					      NULL));
		hand_over("clEnqueueReleaseExternalMemObjectsKHR", image);
		CL(clFinish(queue)); /* and OpenCL before GL goes on */
		GL(glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, result));
		check_drawn(seen);
		check_inverted(seen, result);
	}
	CL(clReleaseMemObject(image));
}

static void share_buffer(void)
{
	struct exported memory = export_buffer();

	/* On NVIDIA, a GL buffer that is shorter than the allocation can lose its writes. */
	GLuint imported = import_into_gl(memory);
	GLuint buffer = 0;
	GL(glGenBuffers(1, &buffer));
	GL(glBindBuffer(GL_ARRAY_BUFFER, buffer));
	EXTENSION(glBufferStorageMemEXT)(GL_ARRAY_BUFFER, (GLsizeiptr)memory.size, imported, 0);
	check_gl("glBufferStorageMemEXT");

	const cl_mem_properties handle[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
					    (cl_mem_properties)memory.for_cl, 0};
	cl_int code = CL_SUCCESS;
	cl_mem shared = clCreateBufferWithProperties(context, handle, CL_MEM_READ_WRITE,
						     memory.size, NULL, &code);
	check_cl(code, "clCreateBufferWithProperties");

	for (int frame = 0; frame < FRAMES; frame++) {
		fill_buffer(buffer);
		GL(glFinish());
		hand_over("clEnqueueAcquireExternalMemObjectsKHR", shared);
		invert(shared, 0, PIXELS);
		hand_over("clEnqueueReleaseExternalMemObjectsKHR", shared);
		CL(clFinish(queue));
		check_buffer(buffer);
	}
	CL(clReleaseMemObject(shared));
}

#ifdef VARIANT_VULKAN
#include "vulkan-export.h"
#else
#include "cuda-export.h"
#endif

/* ==== What this route needs ==== */

static int can_share(void)
{
	if (!cl_imports(CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
			"cl_khr_external_memory_opaque_fd")) {
		return 0;
	}
	if (!gl_lists("GL_EXT_memory_object_fd")) {
		return reject("%s lacks GL_EXT_memory_object_fd", gl_name);
	}
	return may_be_one_gpu();
}

static int cl_has_images(void)
{
	cl_bool has_images = CL_FALSE;
	CL(clGetDeviceInfo(partner.device, CL_DEVICE_IMAGE_SUPPORT, sizeof(has_images), &has_images,
			   NULL));
	return has_images != CL_FALSE;
}
