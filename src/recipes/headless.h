#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

static EGLDisplay gl_display;
static EGLContext gl_context;
static EGLSurface gl_surface;

/* ==== A GL context with no window system ==== */

static int reject_egl(const char *place, const char *call)
{
	return reject("%s: %s gave EGL error 0x%04X", place, call, (unsigned)eglGetError());
}

#ifndef VARIANT_NO_CONFIG
static EGLConfig choose_config(EGLenum api)
{
	/* With no surface type, the search is for window configs, and finds none. */
	const EGLint surfaces[] = {EGL_PBUFFER_BIT, 0};
	const EGLint renderable = api == EGL_OPENGL_API ? EGL_OPENGL_BIT : EGL_OPENGL_ES2_BIT;
	for (int i = 0; i < 2; i++) {
		const EGLint wanted[] = {EGL_SURFACE_TYPE, surfaces[i], EGL_RENDERABLE_TYPE,
					 renderable, EGL_NONE};
		EGLConfig config = NULL;
		EGLint count = 0;
		if (eglChooseConfig(gl_display, wanted, &config, 1, &count) && count > 0) {
			return config;
		}
	}
	return EGL_NO_CONFIG_KHR;
}

#endif
static int make_current(const char *place, EGLConfig config)
{
#ifndef VARIANT_PBUFFER
	gl_surface = EGL_NO_SURFACE;
	if (has_word(eglQueryString(gl_display, EGL_EXTENSIONS), "EGL_KHR_surfaceless_context") &&
	    eglMakeCurrent(gl_display, gl_surface, gl_surface, gl_context)) {
		return 1;
	}
#endif
	const EGLint size[] = {EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE};
	gl_surface = eglCreatePbufferSurface(gl_display, config, size);
	if (gl_surface == EGL_NO_SURFACE) {
		return reject_egl(place, "eglCreatePbufferSurface");
	}
	if (!eglMakeCurrent(gl_display, gl_surface, gl_surface, gl_context)) {
		return reject_egl(place, "eglMakeCurrent");
	}
	return 1;
}

static int open_context(const char *display_name, EGLenum api, const EGLint *attributes)
{
	char place[64];
	snprintf(place, sizeof(place), "%s on %s", api == EGL_OPENGL_API ? "GL" : "GLES",
		 display_name);
	if (!eglBindAPI(api)) {
		return reject_egl(place, "eglBindAPI");
	}
#ifdef VARIANT_NO_CONFIG
	if (!has_word(eglQueryString(gl_display, EGL_EXTENSIONS), "EGL_KHR_no_config_context")) {
		return reject("%s lacks EGL_KHR_no_config_context", display_name);
	}
	EGLConfig config = EGL_NO_CONFIG_KHR;
#else
	EGLConfig config = choose_config(api);
#endif
	gl_context = eglCreateContext(gl_display, config, EGL_NO_CONTEXT, attributes);
	if (gl_context == EGL_NO_CONTEXT) {
		return reject_egl(place, "eglCreateContext");
	}
	return make_current(place, config) &&
	       identify_gl(place, eglGetProcAddress("glGetUnsignedBytei_vEXT"));
}

static int open_display(const char *name, EGLDisplay display)
{
	if (gl_context != EGL_NO_CONTEXT) {
		/* libglvnd cannot go straight from one vendor's context to another's. */
		eglMakeCurrent(gl_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
		gl_context = EGL_NO_CONTEXT;
	}
	gl_display = display;
	if (display == EGL_NO_DISPLAY) {
		return reject_egl(name, "getting the display");
	}
	if (!eglInitialize(display, NULL, NULL)) {
		return reject_egl(name, "eglInitialize");
	}
#ifdef VARIANT_CORE_PROFILE
	/* From version 3.2 up, the core profile is the default. */
	const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2,
			       EGL_NONE};
	return open_context(name, EGL_OPENGL_API, core);
#else
	const EGLint version_3[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
#ifndef VARIANT_OTHER_API
	if (open_context(name, EGL_OPENGL_API, NULL)) {
		return 1;
	}
#endif
	return open_context(name, EGL_OPENGL_ES_API, version_3);
#endif
}

static EGLDisplay get_display(EGLenum platform, void *native)
{
	PFNEGLGETPLATFORMDISPLAYEXTPROC get =
		(PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
	return get ? get(platform, native, NULL) : EGL_NO_DISPLAY;
}

/* Makes a context current on the next EGL device that allows it. After the last, gives up. */
static void next_gl_context(void)
{
	static EGLint next;
	static int opened_any;
	EGLDeviceEXT devices[256];
	EGLint count = 0;
	PFNEGLQUERYDEVICESEXTPROC list =
		(PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	if (!list || !list(256, devices, &count) || count == 0) {
		reject("eglQueryDevicesEXT lists no device: no EGL driver loads, or none has a GPU");
	}
	while (next < count) {
		char name[32];
		snprintf(name, sizeof(name), "EGL device %d", next);
		if (open_display(name, get_display(EGL_PLATFORM_DEVICE_EXT, devices[next++]))) {
			opened_any = 1;
			return;
		}
	}
	if (opened_any) {
		give_up();
	}
	/* Some drivers list no devices, and still have one of these displays. */
	opened_any = 1;
	if (!open_display("the surfaceless display",
			  get_display(EGL_PLATFORM_SURFACELESS_MESA, NULL)) &&
	    !open_display("the default display", eglGetDisplay(EGL_DEFAULT_DISPLAY))) {
		give_up();
	}
}
