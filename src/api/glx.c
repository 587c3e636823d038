/* GL on the X server that DISPLAY names. The server picks the driver. */
#include "api/api.h"

const struct api api_glx = {
	.title = "GLX",
	.loader = "libGL.so.1",
	.draws = true,
	.has_one_device = true,
	.needs_variable = "DISPLAY",
};
