#include "probe/context.h"

static struct LIST_OF(struct gl_context) contexts;

static EGLDisplay get_display(const struct task *task)
{
	EGLDeviceEXT device = NULL;
	if (task->display == DISPLAY_DEVICE) {
		device = egl_device(task);
	} else {
		bool quiet = call_quiet(true);
		/* These displays work without a device list. */
		if (!egl_list() && egl.extensions) {
			call_forgive();
		}
		call_quiet(quiet);
	}
	call_stage(STAGE_EGL_DISPLAY);
	EGLDisplay display = EGL_NO_DISPLAY;
	if (task->display == DISPLAY_DEFAULT) {
		display = EGL_CALL(eglGetDisplay, EGL_DEFAULT_DISPLAY);
	} else if (EGL_FIND(eglGetPlatformDisplayEXT)) {
		EGLenum platform = task->display == DISPLAY_DEVICE ? EGL_PLATFORM_DEVICE_EXT
								   : EGL_PLATFORM_SURFACELESS_MESA;
		display = EGL_CALL(eglGetPlatformDisplayEXT, platform, device, NULL);
	} else {
		call_fail("eglGetPlatformDisplayEXT", "libEGL lacks it");
	}
	egl_end(display != EGL_NO_DISPLAY);
	return display;
}

EGLDisplay context_display(const struct task *task, struct context *facts)
{
	EGLDisplay display = get_display(task);
	EGLint major = 0;
	EGLint minor = 0;
	if (!EGL_DO(eglInitialize, display, &major, &minor)) {
		return EGL_NO_DISPLAY;
	}
	facts->egl_version = text_format("%d.%d", major, minor);
	facts->egl_vendor = egl_string(display, EGL_VENDOR);
	EGLAttrib device = 0;
	if (task->display != DISPLAY_DEVICE && EGL_FIND(eglQueryDisplayAttribEXT)) {
		(void)EGL_CALL(eglQueryDisplayAttribEXT, display, EGL_DEVICE_EXT, &device);
		call_ignore();
	}
	for (int i = 0; device && i < egl.device_count; i++) {
		facts->device = (EGLAttrib)egl.devices[i] == device ? i : facts->device;
	}
	return display;
}

static void choose_config(struct gl_context *context, const struct task *task)
{
	call_stage(STAGE_EGL_CONFIG);
	bool optional = text_has_word(context->display_extensions, "EGL_KHR_no_config_context");
	if (task->variant == VARIANT_NO_CONFIG) {
		if (!optional) {
			call_fail("eglCreateContext", "EGL_KHR_no_config_context is not offered");
		}
		return;
	}
	EGLint count = 0;
	if (EGL_CALL(eglChooseConfig, context->display, (EGLint[]){EGL_NONE}, NULL, 0, &count)) {
		context->facts->window_configs = count;
	}
	call_ignore();

	/* The default surface type is a window, which a headless display cannot offer. */
	const EGLint surfaces[] = {EGL_PBUFFER_BIT, 0};
	count = 0;
	for (size_t i = 0; i < COUNT(surfaces) && count <= 0; i++) {
		const EGLint wanted[] = {EGL_SURFACE_TYPE, surfaces[i], EGL_RENDERABLE_TYPE,
					 task->flavor == FLAVOR_GLES ? EGL_OPENGL_ES2_BIT
								     : EGL_OPENGL_BIT,
					 EGL_NONE};
		EGL_DO(eglChooseConfig, context->display, wanted, &context->config, 1, &count);
	}
	if (count <= 0 && !optional) {
		call_fail("eglChooseConfig", "no config can render with this API");
	}
}

static bool create(struct gl_context *context, enum gl_flavor flavor, int version)
{
	EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION,
			       version % 10, EGL_NONE};
	/* Old drivers know no minor version, and with no version at all GL gives its best. */
	if (version % 10 == 0) {
		attributes[flavor == FLAVOR_GLES || version ? 2 : 0] = EGL_NONE;
	}
	context->handle = EGL_CALL(eglCreateContext, context->display, context->config,
				   EGL_NO_CONTEXT, attributes);
	return egl_end(context->handle != EGL_NO_CONTEXT);
}

bool context_make_current(struct gl_context *context, bool on_pbuffer)
{
	if (on_pbuffer && !context->pbuffer) {
		const EGLint size[] = {EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE};
		context->pbuffer =
			EGL_CALL(eglCreatePbufferSurface, context->display, context->config, size);
		egl_end(context->pbuffer != EGL_NO_SURFACE);
	}
	EGLSurface surface = on_pbuffer ? context->pbuffer : EGL_NO_SURFACE;
	return EGL_DO(eglMakeCurrent, context->display, surface, surface, context->handle);
}

static void describe(struct gl_context *context)
{
	if (!gl.glGetError) {
		gl_bind(egl_address);
	}
	context->extensions = gl_describe(context->facts);
	context->version = text_version(context->facts->version);
}

static bool bind_api(enum gl_flavor flavor)
{
	call_stage(STAGE_EGL_CONTEXT);
	return EGL_DO(eglBindAPI, flavor == FLAVOR_GLES ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
}

static void build(struct gl_context *context, const struct task *task)
{
	struct context *facts = context->facts;
	context->display = context_display(task, facts);
	context->display_extensions = egl_string(context->display, EGL_EXTENSIONS);
	choose_config(context, task);
	if (!bind_api(task->flavor)) {
		return;
	}

	/* A version from 3.2 up gets the core profile. */
	int usual = task->flavor == FLAVOR_GLES ? 20 : 0;
	int core = task->variant == VARIANT_CORE && task->gl_version < 32 ? 32 : 0;
	int asked = core ? core : task->gl_version;
	int first = task->flavor == FLAVOR_GLES && asked < 30 ? 30 : asked;
	if (!create(context, task->flavor, first) && first != usual && !core) {
		/* The usual version is all that there is, or shows how far short the driver falls.
		 */
		call_forgive();
		create(context, task->flavor, usual);
	}
	if (call_failed()) {
		return;
	}

	facts->pbuffer = !text_has_word(context->display_extensions, "EGL_KHR_surfaceless_context");
	if (!context_make_current(context, facts->pbuffer) && !facts->pbuffer && context->config) {
		call_forgive();
		facts->pbuffer = true;
		context_make_current(context, true);
	}
	describe(context);
	if (context->version < task->gl_version) {
		call_fail("eglCreateContext", "version %d.%d was asked for, and %d.%d is offered",
			  task->gl_version / 10, task->gl_version % 10, context->version / 10,
			  context->version % 10);
	}
}

struct gl_context *context_get(const struct task *task)
{
	struct task key = *task;
	if (key.variant != VARIANT_CORE && key.variant != VARIANT_NO_CONFIG) {
		key.variant = VARIANT_PLAIN;
	}
	FOR_EACH (context, contexts) {
		const struct task *made = &context->made_for;
		if (made->display == key.display && made->egl == key.egl &&
		    made->flavor == key.flavor && made->variant == key.variant) {
			bind_api(key.flavor);
			context_make_current(context, context->facts->pbuffer);
			return context;
		}
	}
	struct gl_context *context = NEW(struct gl_context);
	*context = (struct gl_context){
		.made_for = key, .extensions = "", .facts = RECORD_NEW(context)};
	context->facts->flavor = key.flavor;
	build(context, &key);
	if (!call_failed()) {
		PUSH(contexts, context);
	}
	return context;
}
