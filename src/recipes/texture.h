static EGLImageKHR new_egl_image(void);

/* ==== A texture to draw into, as an EGL image ==== */

static EGLImageKHR new_egl_image(void)
{
	GLuint texture = new_texture();
	GL(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
			NULL));
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): EGL takes the texture's name as a pointer */
	EGLClientBuffer name = (EGLClientBuffer)(uintptr_t)texture;
	EGLImageKHR image = EXTENSION(eglCreateImageKHR)(gl_display, gl_context,
							 EGL_GL_TEXTURE_2D_KHR, name, NULL);
	if (image == EGL_NO_IMAGE_KHR) {
		fail("eglCreateImageKHR gave EGL error 0x%04X; it needs EGL_KHR_gl_texture_2D_image",
		     (unsigned)eglGetError());
	}
	draw_into(texture);
	return image;
}
