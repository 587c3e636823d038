#include "probe/egl.h"

#include <dlfcn.h>
#include <string.h>

#include "api/api.h"

struct egl egl;

bool egl_end(bool ok)
{
	if (call_failed()) {
		return false;
	}
	EGLint error = ok ? EGL_SUCCESS : egl.eglGetError();
	if (!ok && error == EGL_SUCCESS) {
		call_note("it failed, and set no error");
	}
	return call_end(ok, CODES_EGL, ok || error != EGL_SUCCESS ? error : 0);
}

void *egl_address(const char *name)
{
	void (*function)(void) = EGL_CALL(eglGetProcAddress, name);
	call_ignore();
	void *address = NULL;
	memcpy((void *)&address, (void *)&function, sizeof(address));
	return address;
}

bool egl_find(void *pointer, const char *name)
{
	return call_store(pointer, egl_address(name));
}

bool egl_load(int scope)
{
	if (egl.handle) {
		return !call_failed();
	}
	call_stage(STAGE_EGL_LOAD);
	void *handle = call_open(api_egl.loader, RTLD_LAZY | scope);
#define BIND(name) call_bind((void *)&egl.name, dlsym(handle, #name), #name);
	if (handle) {
		EGL_CORE(BIND)
	}
	egl.handle = call_failed() ? NULL : handle;
	/* Intel's OpenCL looks for glGetString among the global symbols. */
	if (egl.handle && scope == RTLD_GLOBAL && !dlopen("libOpenGL.so.0", RTLD_LAZY | scope)) {
		(void)dlopen("libGL.so.1", RTLD_LAZY | scope);
	}
	return !call_failed();
}

static void on_debug(EGLenum error, const char *command, EGLint type, EGLLabelKHR thread,
		     EGLLabelKHR object, const char *message)
{
	(void)error, (void)command, (void)type, (void)thread, (void)object;
	call_note(message);
}

static bool load_drivers(void)
{
	/* glvnd loads every driver in the first call that needs one. */
	call_stage(STAGE_EGL_LOAD);
	const char *extensions =
		text_cut(EGL_CALL(eglQueryString, EGL_NO_DISPLAY, EGL_EXTENSIONS), MAX_LIST);
	egl_end(true);
	egl.extensions = extensions;
	if (text_has_word(extensions, "EGL_KHR_debug") && EGL_FIND(eglDebugMessageControlKHR)) {
		const EGLAttrib kinds[] = {EGL_DEBUG_MSG_WARN_KHR, EGL_TRUE, EGL_NONE};
		(void)EGL_CALL(eglDebugMessageControlKHR, on_debug, kinds);
		call_ignore();
	}
	return !call_failed();
}

bool egl_list(void)
{
	if (egl.extensions) {
		return !call_failed();
	}
	if (!egl_load(RTLD_GLOBAL) || !load_drivers()) {
		return false;
	}
	call_stage(STAGE_EGL_DEVICES);
	EGLint count = 0;
	if (!EGL_FIND(eglQueryDevicesEXT)) {
		call_fail("eglQueryDevicesEXT", "libEGL lacks it");
	} else if (!EGL_CALL(eglQueryDevicesEXT, COUNT(egl.devices), egl.devices, &count)) {
		egl_end(false);
	} else if (count > 0 && count <= MAX_DEVICES) {
		egl_end(true);
	} else {
		call_note(count ? text_format("it claims more than %d devices", MAX_DEVICES)
				: "it lists no device");
		call_end(false, CODES_EGL, 0);
	}
	egl.device_count = call_failed() ? 0 : count;
	return !call_failed();
}

EGLDeviceEXT egl_device(const struct task *task)
{
	bool quiet = call_quiet(true);
	egl_list();
	call_quiet(quiet);
	call_stage(STAGE_EGL_DEVICES);
	if (task->egl >= egl.device_count) {
		call_fail("eglQueryDevicesEXT", "the device is not listed in a second process");
	}
	return call_failed() ? NULL : egl.devices[task->egl];
}

const char *egl_string(EGLDisplay display, EGLint name)
{
	const char *text = text_cut(EGL_CALL(eglQueryString, display, name),
				    name == EGL_EXTENSIONS ? MAX_LIST : MAX_NAME);
	call_ignore();
	return text_trim(text);
}

const char *egl_device_string(EGLDeviceEXT device, EGLint name)
{
	const char *text = "";
	if (EGL_FIND(eglQueryDeviceStringEXT)) {
		text = text_cut(EGL_CALL(eglQueryDeviceStringEXT, device, name),
				name == EGL_EXTENSIONS ? MAX_LIST : MAX_NAME);
		call_ignore();
	}
	return text_trim(text);
}
