/*
 * cl_khr_gl_sharing with a GLX context. It needs an X server, so it is not headless, but it shows
 * whether a refusal is of EGL alone.
 */
#include "probe/glx.h"

#include <stdlib.h>

#include "probe/routes/route.h"

static const char *connect_ends(struct ends *ends)
{
	call_stage(STAGE_ROUTE);
	if (!*text_or(getenv("DISPLAY"), "")) {
		return "DISPLAY is not set";
	}
	bool quiet = call_quiet(true);
	void *display = glx_load() ? glx_open_display() : NULL;
	call_quiet(quiet);
	if (!display) {
		return step_describe(call_forgive());
	}
	void *context = glx_make_context(display);
	const char *renderer = gl_string(GL_RENDERER);

	ends->target = cl_target(ends->task);
	call_stage(STAGE_ROUTE);
	call_note(text_format("GLX renders on %s", renderer));
	ends_share(ends, context, CL_GLX_DISPLAY_KHR, display);
	return "";
}

const struct route_driver route_glx = {
	.has_buffers = true,
	.has_images = true,
	.connect = connect_ends,
	.open = gl_sharing_open,
	.to_compute = gl_sharing_acquire,
	.to_gl = gl_sharing_release,
};
