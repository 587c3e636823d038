// cc cuda-gl.c -o cuda-gl -lEGL -lOpenGL -ldl
/*
 * Maps a buffer of a headless EGL context into CUDA. OpenCL plays no part.
 *
 * Debian: apt-get install gcc libc6-dev libegl-dev libgl-dev libopengl-dev
 * Fedora: dnf install gcc libglvnd-devel
 */
#include "base.h"

#include "headless.h"

#include "buffer.h"

#include "libcuda.h"

int cuGraphicsGLRegisterBuffer(void **resource, GLuint buffer, unsigned flags);
int cuGraphicsMapResources(unsigned count, void **resources, void *stream);
int cuGraphicsResourceGetMappedPointer_v2(uint64_t *pointer, size_t *size, void *resource);
int cuGraphicsUnmapResources(unsigned count, void **resources, void *stream);
int cuGraphicsUnregisterResource(void *resource);
static void *load_kernel(void);
static void launch(void *kernel, uint64_t pixels);

int main(void)
{
	/* Go through the GL contexts until one is on a CUDA device. */
	do {
		next_gl_context();
	} while (!find_cuda_device());
	void *kernel = load_kernel();

	GLuint buffer = 0;
	void *resource = NULL;
	GL(glGenBuffers(1, &buffer));
	GL(glBindBuffer(GL_ARRAY_BUFFER, buffer));
	GL(glBufferData(GL_ARRAY_BUFFER, BYTES, NULL, GL_DYNAMIC_COPY));
	CUDA(cuGraphicsGLRegisterBuffer, &resource, buffer, 0);

	for (int frame = 0; frame < FRAMES; frame++) {
		fill_buffer(buffer);
		/* Mapping and unmapping order the two APIs. The pointer holds only between them. */
		uint64_t pixels = 0;
		size_t size = 0;
		CUDA(cuGraphicsMapResources, 1, &resource, NULL);
		CUDA(cuGraphicsResourceGetMappedPointer_v2, &pixels, &size, resource);
		launch(kernel, pixels);
		CUDA(cuGraphicsUnmapResources, 1, &resource, NULL);
		check_buffer(buffer);
	}
	CUDA(cuGraphicsUnregisterResource, resource);
	puts("cuda-gl: the data made the round trip");
	return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device);
int cuCtxSetCurrent(void *context);
int cuModuleLoadData(void **module, const void *image);
int cuModuleGetFunction(void **function, void *module, const char *name);
int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
		   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
		   void *stream, void **arguments, void **extra);

/* a[i] = ~a[i], in PTX so that the driver can compile it. Yours would come from nvcc. */
static const char ptx[] =
	".version 6.0\n.target sm_50\n.address_size 64\n"
	".visible .entry invert(.param .u64 a) {\n"
	"  .reg .u32 i, b, n, v;  .reg .u64 p;\n"
	"  ld.param.u64 p, [a];  mov.u32 b, %ctaid.x;  mov.u32 n, %ntid.x;  mov.u32 i, %tid.x;\n"
	"  mad.lo.u32 i, b, n, i;  mad.wide.u32 p, i, 4, p;\n"
	"  ld.global.u32 v, [p];  not.b32 v, v;  st.global.u32 [p], v;  ret;\n}\n";

static void *load_kernel(void)
{
	void *context = NULL;
	void *code = NULL;
	void *kernel = NULL;
	CUDA(cuDevicePrimaryCtxRetain, &context, cuda_device);
	CUDA(cuCtxSetCurrent, context);
	CUDA(cuModuleLoadData, &code, ptx);
	CUDA(cuModuleGetFunction, &kernel, code, "invert");
	return kernel;
}

/* The kernel does not check its bounds, so the blocks must divide the frame. */
static void launch(void *kernel, uint64_t pixels)
{
	const unsigned block = 256;
	void *arguments[] = {&pixels};
	CUDA(cuLaunchKernel, kernel, PIXELS / block, 1, 1, block, 1, 1, 0, NULL, arguments, NULL);
}
