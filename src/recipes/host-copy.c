// cc host-copy.c -o host-copy -lEGL -lOpenGL -lOpenCL
/*
 * Moves a buffer between GL and OpenCL through host memory, which works with any two drivers.
 * GL copies to and from mapped staging buffers, and OpenCL reads and writes the mappings.
 *
 * Debian: apt-get install gcc libc6-dev libegl-dev libgl-dev libopengl-dev ocl-icd-opencl-dev
 * Fedora: dnf install gcc libglvnd-devel ocl-icd-devel opencl-headers
 */
#include "base.h"

#include "headless.h"

#include "opencl.h"

#include "buffer.h"

static GLuint new_buffer(GLenum usage);
static void *map_buffer(GLuint buffer, GLbitfield access);

int main(void)
{
	/* Any GL context and any OpenCL device will do. */
	do {
		next_pair();
	} while (!open_cl(NULL));

	GLuint buffer = new_buffer(GL_DYNAMIC_COPY);
	GLuint down = new_buffer(GL_STREAM_READ);
	GLuint up = new_buffer(GL_STREAM_DRAW);
	cl_int code = CL_SUCCESS;
	cl_mem work = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, &code);
	check_cl(code, "clCreateBuffer");

	for (int frame = 0; frame < FRAMES; frame++) {
		fill_buffer(buffer);

		/* Mapping waits for GL, and the blocking transfers end before the mappings do. */
		copy_buffer(buffer, down);
		void *mapped = map_buffer(down, GL_MAP_READ_BIT);
		CL(clEnqueueWriteBuffer(queue, work, CL_TRUE, 0, BYTES, mapped, 0, NULL, NULL));
		GL(glUnmapBuffer(GL_ARRAY_BUFFER));

		invert(work, 0, PIXELS);

		mapped = map_buffer(up, GL_MAP_WRITE_BIT);
		CL(clEnqueueReadBuffer(queue, work, CL_TRUE, 0, BYTES, mapped, 0, NULL, NULL));
		GL(glUnmapBuffer(GL_ARRAY_BUFFER));
		copy_buffer(up, buffer);

		check_buffer(buffer);
	}
	puts("host-copy: the data made the round trip");
	return 0;
}

static GLuint new_buffer(GLenum usage)
{
	GLuint buffer = 0;
	GL(glGenBuffers(1, &buffer));
	GL(glBindBuffer(GL_ARRAY_BUFFER, buffer));
	GL(glBufferData(GL_ARRAY_BUFFER, BYTES, NULL, usage));
	return buffer;
}

/* Leaves the buffer bound to GL_ARRAY_BUFFER. */
static void *map_buffer(GLuint buffer, GLbitfield access)
{
	GL(glBindBuffer(GL_ARRAY_BUFFER, buffer));
	void *mapped = glMapBufferRange(GL_ARRAY_BUFFER, 0, BYTES, access);
	if (!mapped) {
		fail("glMapBufferRange gave GL error 0x%04X", glGetError());
	}
	return mapped;
}
