/* A texture, and an EGL image of it. */
static EGLImage make_image(void)
{
	GLuint texture = 0;
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST); /* or it is incomplete */
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): EGL takes the texture's name as a pointer */
	EGLClientBuffer name = (EGLClientBuffer)(uintptr_t)texture;
	EGLImage image = PROC(PFNEGLCREATEIMAGEKHRPROC, eglCreateImageKHR)(
		eglGetCurrentDisplay(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D_KHR, name, NULL);
	need(image != EGL_NO_IMAGE, "eglCreateImageKHR");
	return image;
}

typedef cl_int handover(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *,
			cl_event *);

/* OpenCL 1.2 cannot change an image in place, so the kernel runs on a copy in device memory. */
static void run_frames(cl_mem image, handover *acquire, handover *release)
{
	const size_t origin[3] = {0, 0, 0};
	const size_t region[3] = {WIDTH, HEIGHT, 1};
	cl_mem work = clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, NULL, &error);
	need_cl(error, "clCreateBuffer");
	need(acquire && release, "the driver lacks the functions that hand an image over");
	for (int frame = 0; frame < FRAMES; frame++) {
		make_frame();
		glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
				sent);
		glFinish(); /* GL must be done before OpenCL takes the image */
		CL(acquire(queue, 1, &image, 0, NULL, NULL));
		CL(clEnqueueCopyImageToBuffer(queue, image, work, origin, region, 0, 0, NULL,
					      NULL));
		invert(work);
		CL(clEnqueueCopyBufferToImage(queue, work, image, 0, origin, region, 0, NULL,
					      NULL));
		CL(release(queue, 1, &image, 0, NULL, NULL));
		CL(clFinish(queue)); /* and OpenCL before GL takes it back */
		glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, received);
		check_frame();
	}
	CL(clReleaseMemObject(image));
}
