/* libEGL, opened at run time. */
#pragma once

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "probe/call.h"

/* clang-format off */
#define EGL_CORE(F) \
	F(eglBindAPI) F(eglChooseConfig) F(eglCreateContext) F(eglCreatePbufferSurface) \
	F(eglGetConfigAttrib) F(eglGetConfigs) F(eglGetDisplay) F(eglGetError) F(eglGetProcAddress) \
	F(eglInitialize) F(eglMakeCurrent) F(eglQueryString)
#define EGL_OPTIONAL(F) \
	F(eglCreateImageKHR) F(eglDebugMessageControlKHR) F(eglExportDMABUFImageMESA) \
	F(eglGetPlatformDisplayEXT) F(eglQueryDeviceAttribEXT) F(eglQueryDeviceBinaryEXT) \
	F(eglQueryDeviceStringEXT) F(eglQueryDevicesEXT) F(eglQueryDisplayAttribEXT) \
	F(eglExportDMABUFImageQueryMESA)
/* clang-format on */

struct egl {
	EGL_CORE(FUNCTION_POINTER)
	EGL_OPTIONAL(FUNCTION_POINTER)
	void *handle;
	const char *extensions;
	EGLDeviceEXT devices[MAX_DEVICES + 1];
	int device_count;
};

extern struct egl egl;

/* The value of a call, or 0 if it was not made. Pass its success to egl_end. */
#define EGL_CALL(function, ...) (call_begin(#function) ? egl.function(__VA_ARGS__) : 0)
#define EGL_DO(function, ...) egl_end(EGL_CALL(function, __VA_ARGS__))
bool egl_end(bool ok);

/* Looks up an extension function. Asking makes every driver run, so it is done on need. */
#define EGL_FIND(function) (egl.function || egl_find((void *)&egl.function, #function))
bool egl_find(void *pointer, const char *name);
/* The address of any EGL or GL function. */
void *egl_address(const char *name);

/* `scope` is RTLD_GLOBAL, where OpenCL drivers can find EGL's symbols, or RTLD_LOCAL. */
bool egl_load(int scope);
/* Loads the drivers and lists their devices. */
bool egl_list(void);
/* The task's device, or NULL with the task failed. */
EGLDeviceEXT egl_device(const struct task *task);
/* A string that a display or device need not have; "" if it has not. */
const char *egl_string(EGLDisplay display, EGLint name);
const char *egl_device_string(EGLDeviceEXT device, EGLint name);
