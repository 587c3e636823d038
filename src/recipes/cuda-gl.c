// cc cuda-gl.c -o cuda-gl -lEGL -lOpenGL -ldl
/* Maps a buffer of a headless EGL context into CUDA. OpenCL plays no part. */
#include "setup.h"

#include "libcuda.h"

/* a[i] = ~a[i], in PTX so that the driver can compile it. Yours would come from nvcc. */
static const char ptx[] =
	".version 6.0\n.target sm_50\n.address_size 64\n"
	".visible .entry invert(.param .u64 a) {\n"
	"  .reg .u32 i, b, v;  .reg .u64 p;\n"
	"  ld.param.u64 p, [a];  mov.u32 b, %ctaid.x;  mov.u32 i, %tid.x;\n"
	"  mad.lo.u32 i, b, 256, i;  mad.wide.u32 p, i, 4, p;\n"
	"  ld.global.u32 v, [p];  not.b32 v, v;  st.global.u32 [p], v;  ret;\n}\n";

int main(void)
{
	void *context = NULL;
	void *module = NULL;
	void *kernel = NULL;
	open_gl(find_cuda_device);
	CUDA(cuDevicePrimaryCtxRetain, (void **, int), &context, cuda_device);
	CUDA(cuCtxSetCurrent, (void *), context);
	CUDA(cuModuleLoadData, (void **, const void *), &module, ptx);
	CUDA(cuModuleGetFunction, (void **, void *, const char *), &kernel, module, "invert");

	GLuint buffer = 0;
	void *resource = NULL;
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_ARRAY_BUFFER, buffer);
	glBufferData(GL_ARRAY_BUFFER, SIZE, NULL, GL_DYNAMIC_COPY);
	CUDA(cuGraphicsGLRegisterBuffer, (void **, unsigned, unsigned), &resource, buffer, 0);

	for (int frame = 0; frame < FRAMES; frame++) {
		make_frame();
		glBufferSubData(GL_ARRAY_BUFFER, 0, SIZE, sent);
		/* Mapping and unmapping order the work of the two APIs. The pointer holds only
		 * between them. */
		uint64_t pointer = 0;
		size_t size = 0;
		void *arguments[] = {&pointer};
		CUDA(cuGraphicsMapResources, (unsigned, void **, void *), 1, &resource, NULL);
		CUDA(cuGraphicsResourceGetMappedPointer_v2, (uint64_t *, size_t *, void *),
		     &pointer, &size, resource);
		CUDA(cuLaunchKernel,
		     (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
		      void *, void **, void **),
		     kernel, COUNT / 256, 1, 1, 256, 1, 1, 0, NULL, arguments, NULL);
		CUDA(cuGraphicsUnmapResources, (unsigned, void **, void *), 1, &resource, NULL);
		glGetBufferSubData(GL_ARRAY_BUFFER, 0, SIZE, received);
		check_frame();
	}
	CUDA(cuGraphicsUnregisterResource, (void *), resource);
	puts("cuda-gl: the data made the round trip");
	return 0;
}
