#include <CL/cl_gl.h>

/* Shares a GL buffer with the OpenCL context, and sends frames through it. */
static void run_frames(void)
{
	GLuint buffer = 0;
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_ARRAY_BUFFER, buffer);
	glBufferData(GL_ARRAY_BUFFER, SIZE, NULL, GL_DYNAMIC_COPY); /* it needs storage first */
	glFinish();
	cl_mem shared = clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, buffer, &error);
	need_cl(error, "clCreateFromGLBuffer");
	for (int frame = 0; frame < FRAMES; frame++) {
		make_frame();
		glBufferSubData(GL_ARRAY_BUFFER, 0, SIZE, sent);
		glFinish(); /* GL must be done before OpenCL takes the buffer */
		CL(clEnqueueAcquireGLObjects(queue, 1, &shared, 0, NULL, NULL));
		invert(shared);
		CL(clEnqueueReleaseGLObjects(queue, 1, &shared, 0, NULL, NULL));
		CL(clFinish(queue)); /* and OpenCL before GL takes it back */
		glGetBufferSubData(GL_ARRAY_BUFFER, 0, SIZE, received);
		check_frame();
	}
	CL(clReleaseMemObject(shared)); /* OpenCL's objects go before the GL context */
}
