/*
 * One EGL set-up with failures in it, which prints all that it can observe. It is linked to EGL,
 * unless BY_DLSYM, BY_GET_PROC_ADDRESS or BY_EPOXY is defined.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>

#if defined BY_DLSYM
#define CALL(name) (__extension__(__typeof__(&name)) dlsym(library(), #name))
#elif defined BY_GET_PROC_ADDRESS
#define CALL(name) ((__typeof__(&name))finder()(#name))
#elif defined BY_EPOXY
#define CALL(name) \
	__extension__({ \
		extern __typeof__(&name) epoxy_##name; \
		epoxy_##name; \
	})
#else
#define CALL(name) name
#endif

#define MARKED_ERRNO 4242

static inline void *library(void)
{
	return dlopen("libEGL.so.1", RTLD_NOW);
}

static inline PFNEGLGETPROCADDRESSPROC finder(void)
{
	return __extension__(PFNEGLGETPROCADDRESSPROC) dlsym(library(), "eglGetProcAddress");
}

/* Found once, since finding a function is itself a call that clears the error. */
static PFNEGLGETERRORPROC get_egl_error;

static void show(const char *what, EGLBoolean succeeded)
{
	int error = errno;
	EGLint first = get_egl_error();
	EGLint second = get_egl_error();
	printf("%s: %u, errno %d, error %#x then %#x\n", what, succeeded, error, first, second);
	errno = MARKED_ERRNO;
}

int set_up(void);

int set_up(void)
{
	get_egl_error = CALL(eglGetError);
	PFNEGLGETPLATFORMDISPLAYEXTPROC get_display = (PFNEGLGETPLATFORMDISPLAYEXTPROC)CALL(
		eglGetProcAddress)("eglGetPlatformDisplayEXT");
	errno = MARKED_ERRNO;
	EGLDisplay display = get_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
	show("display", display != EGL_NO_DISPLAY);
	show("initialize", CALL(eglInitialize)(display, NULL, NULL));
	show("bind", CALL(eglBindAPI)(EGL_OPENGL_API));

	const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
				 EGL_OPENGL_BIT, EGL_NONE};
	EGLConfig config = NULL;
	EGLint count = 0;
	show("config", CALL(eglChooseConfig)(display, wanted, &config, 1, &count));

	const EGLint too_new[] = {EGL_CONTEXT_MAJOR_VERSION, 9, EGL_NONE};
	show("GL 9", CALL(eglCreateContext)(display, config, NULL, too_new) != NULL);
	CALL(eglCreateContext)(display, config, NULL, too_new);
	show("an untraced call after a failure", CALL(eglGetCurrentContext)() != NULL);

	EGLContext context = CALL(eglCreateContext)(display, config, NULL, NULL);
	show("context", context != NULL);
	show("current", CALL(eglMakeCurrent)(display, NULL, NULL, context));
	if (!context) {
		return 1;
	}
	__typeof__(&glGetError) get_error =
		(__typeof__(get_error))CALL(eglGetProcAddress)("glGetError");
	__typeof__(&glGetString) get_string =
		(__typeof__(get_string))CALL(eglGetProcAddress)("glGetString");
	printf("GL error %#x on %s\n", get_error(), get_string(GL_RENDERER));
	return 3;
}

int main(void)
{
	return set_up();
}
