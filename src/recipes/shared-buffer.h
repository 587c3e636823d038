static void share_frames(void)
{
	GLuint buffer = 0;
	GL(glGenBuffers(1, &buffer));
	GL(glBindBuffer(GL_ARRAY_BUFFER, buffer));
	GL(glBufferData(GL_ARRAY_BUFFER, BYTES, NULL, GL_DYNAMIC_COPY)); /* storage comes first */
	GL(glFinish());
	cl_int code = CL_SUCCESS;
	cl_mem shared = clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, buffer, &code);
	check_cl(code, "clCreateFromGLBuffer");

	for (int frame = 0; frame < FRAMES; frame++) {
		fill_buffer(buffer);
		GL(glFinish()); /* GL must be done before OpenCL takes the buffer */
		CL(clEnqueueAcquireGLObjects(queue, 1, &shared, 0, NULL, NULL));
		invert(shared, 0, PIXELS);
		CL(clEnqueueReleaseGLObjects(queue, 1, &shared, 0, NULL, NULL));
		CL(clFinish(queue)); /* and OpenCL before GL takes it back */
		check_buffer(buffer);
	}
	CL(clReleaseMemObject(shared)); /* OpenCL's objects go before the GL context */
}
