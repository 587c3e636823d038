// cc opaque-fd.c -o opaque-fd -lEGL -lOpenGL -lOpenCL -ldl
/*
 * Shares a buffer between a headless EGL context and OpenCL with no copy, where clCreateContext
 * refuses the EGL display. The CUDA driver allocates the memory, and both APIs import it by a
 * file descriptor. Vulkan can allocate in its place: see VkExportMemoryAllocateInfo.
 */
#include "setup.h"

#include "opencl.h"

#include "libcuda.h"

/* CUmemAllocationProp, as cuda.h has it. */
struct allocation {
	int type, handle_types, location_type, location_id;
	void *win32_metadata;
	uint64_t flags;
};

enum {
	PINNED = 1,
	POSIX_FD = 1,
	ON_DEVICE = 1
};

static int has_partners(void)
{
	return find_cl_device("cl_khr_external_memory_opaque_fd") && find_cuda_device();
}

int main(void)
{
	open_gl(has_partners);
	open_cl((cl_context_properties[]){CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0});

	/*
	 * The size must be a multiple of the granularity, and both buffers must span all of it: on
	 * NVIDIA, a shorter GL buffer can lose its writes without an error.
	 */
	const struct allocation kind = {PINNED, POSIX_FD, ON_DEVICE, cuda_device, NULL, 0};
	size_t grain = 1;
	uint64_t handle = 0;
	CUDA(cuMemGetAllocationGranularity, (size_t *, const void *, int), &grain, &kind, 0);
	size_t size = (SIZE + grain - 1) / grain * grain;
	CUDA(cuMemCreate, (uint64_t *, size_t, const void *, uint64_t), &handle, size, &kind, 0);

	/* An import takes over its descriptor: export one for each, and close neither afterwards.
	 */
	int for_gl = -1;
	int for_cl = -1;
	CUDA(cuMemExportToShareableHandle, (int *, uint64_t, int, uint64_t), &for_gl, handle,
	     POSIX_FD, 0);
	CUDA(cuMemExportToShareableHandle, (int *, uint64_t, int, uint64_t), &for_cl, handle,
	     POSIX_FD, 0);

	GLuint memory = 0;
	GLuint buffer = 0;
	PROC(PFNGLCREATEMEMORYOBJECTSEXTPROC, glCreateMemoryObjectsEXT)(1, &memory);
	PROC(PFNGLIMPORTMEMORYFDEXTPROC, glImportMemoryFdEXT)
	(memory, size, GL_HANDLE_TYPE_OPAQUE_FD_EXT, for_gl);
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_ARRAY_BUFFER, buffer);
	PROC(PFNGLBUFFERSTORAGEMEMEXTPROC, glBufferStorageMemEXT)
	(GL_ARRAY_BUFFER, (GLsizeiptr)size, memory, 0);
	need(glGetError() == GL_NO_ERROR, "GL cannot import the memory");

	const cl_mem_properties import[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
					    (cl_mem_properties)for_cl, 0};
	cl_mem shared = clCreateBufferWithProperties(context, import, CL_MEM_READ_WRITE, size, NULL,
						     &error);
	need_cl(error, "clCreateBufferWithProperties");

	/*
	 * Let only the GPU touch the shared buffer. After glGetBufferSubData on it, NVIDIA's GL
	 * keeps a copy on the host and misses what OpenCL writes, so the CPU goes through a second
	 * buffer.
	 */
	GLuint staging = 0;
	glGenBuffers(1, &staging);
	glBindBuffer(GL_COPY_READ_BUFFER, staging);
	for (int frame = 0; frame < FRAMES; frame++) {
		make_frame();
		glBufferData(GL_COPY_READ_BUFFER, SIZE, sent, GL_STREAM_DRAW);
		glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, SIZE);
		glFinish(); /* neither driver knows of the other: GL must be done before OpenCL
			       starts */
		CL(CL_PROC(clEnqueueAcquireExternalMemObjectsKHR)(queue, 1, &shared, 0, NULL,
								  NULL));
		invert(shared);
		CL(CL_PROC(clEnqueueReleaseExternalMemObjectsKHR)(queue, 1, &shared, 0, NULL,
								  NULL));
		CL(clFinish(queue)); /* and OpenCL before GL goes on */
		glBufferData(GL_COPY_READ_BUFFER, SIZE, NULL, GL_STREAM_READ);
		glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_READ_BUFFER, 0, 0, SIZE);
		glGetBufferSubData(GL_COPY_READ_BUFFER, 0, SIZE, received);
		check_frame();
	}

	/* The memory lives until the last of its three holders lets go. */
	CL(clReleaseMemObject(shared));
	glDeleteBuffers(1, &buffer);
	PROC(PFNGLDELETEMEMORYOBJECTSEXTPROC, glDeleteMemoryObjectsEXT)(1, &memory);
	CUDA(cuMemRelease, (uint64_t), handle);
	puts("opaque-fd: the data made the round trip");
	return 0;
}
