#define CL_TARGET_OPENCL_VERSION 300
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
	WIDTH = 256,
	HEIGHT = 256,
	COUNT = WIDTH * HEIGHT,
	SIZE = COUNT * 4,
	FRAMES = 3
};

static uint32_t sent[COUNT], received[COUNT];

static inline void need(int ok, const char *what)
{
	if (!ok) {
		fprintf(stderr, "FAILED: %s\n", what);
		exit(1);
	}
}

/* Fresh data for every frame, so that a stale copy cannot pass. */
static inline void make_frame(void)
{
	static uint32_t state;
	state += (uint32_t)time(NULL);
	for (int i = 0; i < COUNT; i++) {
		sent[i] = state = state * 1664525 + 1013904223;
	}
}

/* The kernel inverts every bit. */
static inline void check_frame(void)
{
	need(glGetError() == GL_NO_ERROR, "a GL call failed");
	for (int i = 0; i < COUNT; i++) {
		need(received[i] == (uint32_t)~sent[i], "the data did not arrive");
	}
}

#define PROC(type, name) ((type)eglGetProcAddress(#name))

/* The current context's GPU, or zeros if it does not say. */
static inline void get_gl_uuid(uint8_t uuid[16])
{
	memset(uuid, 0, 16);
	PROC(PFNGLGETUNSIGNEDBYTEI_VEXTPROC, glGetUnsignedBytei_vEXT)(GL_DEVICE_UUID_EXT, 0, uuid);
	glGetError();
}

/* Makes a context current on the first EGL device that allows it, and that `accept` accepts. */
static inline void open_gl(int (*accept)(void))
{
	EGLDeviceEXT devices[64];
	EGLint count = 0;
	PFNEGLQUERYDEVICESEXTPROC list = PROC(PFNEGLQUERYDEVICESEXTPROC, eglQueryDevicesEXT);
	need(list && list(64, devices, &count), "EGL lists no devices");
	for (EGLint i = 0; i < count; i++) {
		/* Without EGL_PBUFFER_BIT the search is for window configs, and finds none. */
		const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
					 EGL_OPENGL_BIT, EGL_NONE};
		EGLDisplay display =
			eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
		EGLConfig config = NULL;
		EGLint found = 0;
		if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
		    !eglChooseConfig(display, wanted, &config, 1, &found) || !found) {
			continue;
		}
		EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, NULL);
		if (context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
		    accept()) {
			return;
		}
	}
	need(0, "no device works with GL and with this route");
}
