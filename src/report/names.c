#include "report/names.h"

#include "util/text.h"

const char *const stage_names[] = {
	"egl-load",      "egl-devices", "egl-display", "egl-config", "egl-context",
	"gl-render",     "cl-load",     "cl-devices",  "cl-compute", "cl-gl-match",
	"cl-gl-context", "cl-gl-share", "route",       "unknown",    NULL,
};
const char *const status_names[] = {"skipped", "pass", "fail", "crash", "exit", "timeout", NULL};
const char *const capability_names[] = {"render", "gpu", "compute", "interop", "zero-copy", NULL};
const char *const severity_names[] = {"error", "warning", "note", NULL};
const char *const api_id_names[] = {"egl", "opencl", "sharing", NULL};
const char *const gl_flavor_names[] = {"any", "gl", "gles", NULL};
const char *const display_kind_names[] = {"device", "default", "surfaceless", NULL};
const char *const loader_kind_names[] = {"none", "glvnd", "ocl-icd", "khronos", "other", NULL};
const char *const flaw_names[] = {
	"none",   "unreadable",  "stalls", "empty",   "bom",        "utf-16", "crlf",
	"spaces", "extra-lines", "syntax", "version", "no-library", NULL,
};
const char *const route_names[] = {
	"gl-sharing", "opaque-fd", "dma-buf", "egl-image", "glx", "cuda-gl", "host-copy", NULL,
};
const char *const variant_names[] = {
	"plain",      "other-api",     "core-profile",  "pbuffer", "no-config", "not-current",
	"no-display", "false-context", "local-symbols", "vulkan",  NULL,
};
const char *const remedy_kind_names[] = {
	"repair-manifest",
	"exclude-driver",
	"unset-variable",
	"drop-path-entry",
	"add-directory",
	"preload",
	"register",
	"search-system",
	"set-variable",
	"raise-limit",
	"link-unversioned",
	"default-display",
	NULL,
};
const char *const mark_names[] = {"none", "pass", "fail", "warn", "skip", NULL};

int names_find(const char *const *names, const char *name)
{
	for (int i = 0; names[i]; i++) {
		if (text_is(names[i], name)) {
			return i;
		}
	}
	return -1;
}

const char *names_join(const char *const *names, const char *separator)
{
	const char *joined = "";
	for (; *names; names++) {
		joined = text_append(joined, separator, *names);
	}
	return joined;
}

const char *caps_join(unsigned caps, const char *separator)
{
	const char *joined = "";
	for (int cap = 0; cap < CAP_COUNT; cap++) {
		if (caps & CAP(cap)) {
			joined = text_append(joined, separator, capability_names[cap]);
		}
	}
	return joined;
}

unsigned verdicts_with(struct verdicts verdicts, enum status status)
{
	unsigned caps = 0;
	for (int cap = 0; cap < CAP_COUNT; cap++) {
		caps |= verdicts.of[cap] == status ? CAP(cap) : 0;
	}
	return caps;
}

bool status_is_fatal(enum status status)
{
	return status >= STATUS_CRASH;
}

bool route_is_zero_copy(enum route route)
{
	return route < ROUTE_GLX;
}

const char *api_title(enum api_id api)
{
	return api == API_EGL ? "EGL" : "OpenCL";
}

const char *api_loader(enum api_id api)
{
	return api == API_EGL ? "libEGL.so.1" : "libOpenCL.so.1";
}
