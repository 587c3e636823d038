/* The report's enums. Each `_names` array ends with NULL and holds the spellings in JSON. */
#pragma once

#include <stdbool.h>

enum stage {
	STAGE_EGL_LOAD,
	STAGE_EGL_DEVICES,
	STAGE_EGL_DISPLAY,
	STAGE_EGL_CONFIG,
	STAGE_EGL_CONTEXT,
	STAGE_GL_RENDER,
	STAGE_CL_LOAD,
	STAGE_CL_DEVICES,
	STAGE_CL_COMPUTE,
	STAGE_CL_GL_MATCH,
	STAGE_CL_GL_CONTEXT,
	STAGE_CL_GL_SHARE,
	STAGE_ROUTE,
	STAGE_UNKNOWN,
	STAGE_COUNT,
};

enum status {
	STATUS_SKIPPED,
	STATUS_PASS,
	STATUS_FAIL,
	STATUS_CRASH,
	STATUS_EXIT,
	STATUS_TIMEOUT,
};

enum capability {
	CAP_RENDER,
	CAP_GPU,
	CAP_COMPUTE,
	CAP_INTEROP,
	CAP_ZERO_COPY,
	CAP_COUNT,
};

/* Sets of capabilities. */
#define CAP(capability) (1U << (unsigned)(capability))
#define CAPS_ALL (CAP(CAP_COUNT) - 1)
#define CAPS_SHARING (CAP(CAP_INTEROP) | CAP(CAP_ZERO_COPY))
#define CAPS_EGL (CAP(CAP_RENDER) | CAP(CAP_GPU) | CAPS_SHARING)
#define CAPS_CL (CAP(CAP_COMPUTE) | CAPS_SHARING)

struct verdicts {
	enum status of[CAP_COUNT];
};

enum severity {
	SEVERITY_ERROR,
	SEVERITY_WARNING,
	SEVERITY_NOTE,
};

/* The two driver stacks, and what joins them. */
#define APIS(X, F) X(F, EGL, egl, egl, egl_device) X(F, OPENCL, opencl, cl, device)
enum api_id {
	API_EGL,
	API_OPENCL,
	API_COUNT,
	API_SHARING = API_COUNT,
	API_TARGETS,
};

enum gl_flavor {
	FLAVOR_ANY,
	FLAVOR_GL,
	FLAVOR_GLES,
};

enum display_kind {
	DISPLAY_DEVICE,
	DISPLAY_DEFAULT,
	DISPLAY_SURFACELESS,
};

enum loader_kind {
	LOADER_NONE,
	LOADER_GLVND,
	LOADER_OCL_ICD,
	LOADER_KHRONOS,
	LOADER_OTHER,
};

/* Why a loader drops a manifest without opening its library. */
enum flaw {
	FLAW_NONE,
	FLAW_UNREADABLE,
	FLAW_STALLS,
	FLAW_EMPTY,
	FLAW_BOM,
	FLAW_UTF16,
	FLAW_CRLF,
	FLAW_SPACES,
	FLAW_EXTRA_LINES,
	FLAW_SYNTAX,
	FLAW_VERSION,
	FLAW_NO_LIBRARY,
};

/* Zero-copy routes come first, in the order in which they are tried. */
enum route {
	ROUTE_GL_SHARING,
	ROUTE_OPAQUE_FD,
	ROUTE_DMA_BUF,
	ROUTE_EGL_IMAGE,
	ROUTE_GLX,
	ROUTE_CUDA_GL,
	ROUTE_HOST_COPY,
	ROUTE_COUNT,
};

/* One thing changed from the plain way of making a context or taking a route. */
enum variant {
	VARIANT_PLAIN,
	VARIANT_OTHER_API,
	VARIANT_CORE,
	VARIANT_PBUFFER,
	VARIANT_NO_CONFIG,
	VARIANT_NOT_CURRENT,
	/* Controls: properties that are wrong on purpose, to see whether the driver reads them. */
	VARIANT_NO_DISPLAY,
	VARIANT_FALSE_CONTEXT,
	/* libEGL opened with RTLD_LOCAL. */
	VARIANT_LOCAL_SYMBOLS,
	/* opaque-fd with Vulkan, not CUDA, as the exporter. */
	VARIANT_VULKAN,
};

enum remedy_kind {
	REMEDY_REPAIR_MANIFEST,
	REMEDY_EXCLUDE_DRIVER,
	REMEDY_UNSET_VARIABLE,
	REMEDY_DROP_PATH_ENTRY,
	REMEDY_ADD_DIRECTORY,
	REMEDY_PRELOAD,
	REMEDY_REGISTER,
	REMEDY_SEARCH_SYSTEM,
	REMEDY_SET_VARIABLE,
	REMEDY_RAISE_LIMIT,
	REMEDY_LINK_UNVERSIONED,
	REMEDY_DEFAULT_DISPLAY,
};

enum mark {
	MARK_NONE,
	MARK_PASS,
	MARK_FAIL,
	MARK_WARN,
	MARK_SKIP,
};

extern const char *const stage_names[],
	*const status_names[],
		*const capability_names[],
			*const severity_names[],
				*const api_id_names[],
					*const gl_flavor_names[],
						*const display_kind_names[],
							*const loader_kind_names[],
								*const flaw_names[],
									*const route_names[],
										*const variant_names[],
											*const remedy_kind_names[],
												*const mark_names
													[];

/* The position of a name in one of those arrays, or -1. */
int names_find(const char *const *names, const char *name);
const char *names_join(const char *const *names, const char *separator);

const char *caps_join(unsigned caps, const char *separator);
/* The capabilities that have this status. */
unsigned verdicts_with(struct verdicts verdicts, enum status status);
/* Whether the status means that the driver took its worker down. */
bool status_is_fatal(enum status status);
bool route_is_zero_copy(enum route route);
/* "EGL", "OpenCL". */
const char *api_title(enum api_id api);
/* The library name by which programs open this side's loader. */
const char *api_loader(enum api_id api);
