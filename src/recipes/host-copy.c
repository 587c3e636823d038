// cc host-copy.c -o host-copy -lEGL -lOpenGL -lOpenCL
/*
 * Moves a buffer between GL and OpenCL through host memory, which works with any two drivers.
 * GL copies to and from mapped staging buffers, and OpenCL reads and writes the mappings.
 */
#include "setup.h"

#include "opencl.h"

static int has_partner(void)
{
	return find_cl_device("");
}

static void make_buffer(GLenum target, GLenum usage)
{
	GLuint buffer = 0;
	glGenBuffers(1, &buffer);
	glBindBuffer(target, buffer);
	glBufferData(target, SIZE, NULL, usage);
}

int main(void)
{
	open_gl(has_partner);
	open_cl((cl_context_properties[]){CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0});
	make_buffer(GL_ARRAY_BUFFER, GL_DYNAMIC_COPY);
	make_buffer(GL_COPY_WRITE_BUFFER, GL_STREAM_READ);
	make_buffer(GL_COPY_READ_BUFFER, GL_STREAM_DRAW);
	cl_mem work = clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, NULL, &error);
	need_cl(error, "clCreateBuffer");

	for (int frame = 0; frame < FRAMES; frame++) {
		make_frame();
		glBufferSubData(GL_ARRAY_BUFFER, 0, SIZE, sent);

		/* Mapping waits for GL, and the blocking transfers end before the mappings do. */
		glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, SIZE);
		void *mapped = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, SIZE, GL_MAP_READ_BIT);
		CL(clEnqueueWriteBuffer(queue, work, CL_TRUE, 0, SIZE, mapped, 0, NULL, NULL));
		glUnmapBuffer(GL_COPY_WRITE_BUFFER);
		invert(work);
		mapped = glMapBufferRange(GL_COPY_READ_BUFFER, 0, SIZE, GL_MAP_WRITE_BIT);
		CL(clEnqueueReadBuffer(queue, work, CL_TRUE, 0, SIZE, mapped, 0, NULL, NULL));
		glUnmapBuffer(GL_COPY_READ_BUFFER);
		glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, SIZE);

		glGetBufferSubData(GL_ARRAY_BUFFER, 0, SIZE, received);
		check_frame();
	}
	puts("host-copy: the data made the round trip");
	return 0;
}
