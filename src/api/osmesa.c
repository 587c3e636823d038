/* Mesa's off-screen GL, which is its own driver and always runs on the CPU. */
#include "api/api.h"

const struct api api_osmesa = {
	.title = "OSMesa",
	.loader = "libOSMesa.so.8",
	.draws = true,
	.has_one_device = true,
};
