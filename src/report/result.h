/* An result: everything that was measured under one environment. */
#pragma once

#include "report/host.h"

/* clang-format off */
#define STEP_FIELDS(F) \
	F(ENUM, stage, stage, "The stage that the call belongs to.") \
	F(TEXT, _, subject, "The library, device or pair that it was made on.") \
	F(WORD, _, call, "The function; empty for a skipped stage.") \
	F(ENUM, status, status, "How it ended.") \
	F(INT, _, code, "The API's error code, the signal of a crash, or the status of an exit.") \
	F(WORD, _, error, "The code's symbolic name; empty if it has none.") \
	F(REAL, _, ms, "How long it took.") \
	F(TEXT, _, message, "Debug or callback text, a build log, or what was wrong with the data.") \
	F(TEXT, _, output, "What the driver printed meanwhile.") \
	F(TEXT, _, blocked_by, "For a skipped stage, the stage that blocked it.")
struct step { STEP_FIELDS(MEMBER) };
RECORD(step, STEP_FIELDS);

#define OUTCOME_FIELDS(F) \
	F(ENUM, status, status, "How the probe ended.") \
	F(MAYBE, step, failure, "The call at which it failed.")
struct outcome { OUTCOME_FIELDS(MEMBER) };
RECORD(outcome, OUTCOME_FIELDS);

#define LIBRARY_FIELDS(F) \
	F(TEXT, _, name, "The name given to dlopen.") \
	F(TEXT, _, wanted_by, "The library that asks for it at run time.") \
	F(TEXT, _, path, "The real path that loaded.") \
	F(TEXT, _, error, "What dlerror said.") \
	F(FLAG, _, has_entry, "Whether it exports what the loader looks for.") \
	F(LIST, library_file, files, "Files on disk with the name that the error blames.", .key = "copies")
struct library { LIBRARY_FIELDS(MEMBER) };
RECORD(library, LIBRARY_FIELDS);

#define DRIVER_FIELDS(F) \
	F(TEXT, _, manifest, "The JSON or .icd file; empty if a variable names the library.") \
	F(ENUM, flaw, flaw, "Why the loader drops the file.") \
	F(TEXT, _, detail, "More on the flaw.") \
	F(PART, library, library, "The library that it names, or plainly meant to name.") \
	F(PART, outcome, alone, "Listing its devices with no other driver registered.") \
	F(INDEX, _, count, "The EGL devices or OpenCL platforms that it then offered.")
struct driver { DRIVER_FIELDS(MEMBER) };
RECORD(driver, DRIVER_FIELDS);

#define LOADER_FIELDS(F) \
	F(INLINE, outcome, listing, "") \
	F(PART, library, library, "libEGL.so.1 or libOpenCL.so.1.", .key = "loader") \
	F(ENUM, loader_kind, kind, "Whose rules of discovery it follows.", .key = "loader_kind") \
	F(FLAG, _, needs_slash, "Whether it ignores a directory that lacks a trailing slash.") \
	F(TEXT, _, override, "The variable that replaces its search path.") \
	F(TEXTS, _, directories, "Where it looks for manifests.") \
	F(TEXT, _, extensions, "The EGL client extensions.") \
	F(LIST, driver, drivers, "The registered drivers, in the loader's order.") \
	F(LIST, library, dependencies, "Libraries that a failing driver asked for in vain.", .key = "companions") \
	F(LIST, unregistered_driver, unregistered, "Unregistered drivers; sought only after a failure.", .key = "strays") \
	F(MAYBE, library, unversioned, "The loader under its development name.")
struct loader { LOADER_FIELDS(MEMBER) };
RECORD(loader, LOADER_FIELDS);

#define CONTEXT_FIELDS(F) \
	F(INLINE, outcome, outcome, "") \
	F(ENUM, gl_flavor, flavor, "OpenGL or OpenGL ES.", .key = "api") \
	F(TEXT, _, egl_version, "EGL_VERSION.") \
	F(TEXT, _, egl_vendor, "EGL_VENDOR.") \
	F(TEXT, _, renderer, "GL_RENDERER.") \
	F(TEXT, _, vendor, "GL_VENDOR.") \
	F(TEXT, _, version, "GL_VERSION.") \
	F(TEXT, _, uuid, "GL_DEVICE_UUID_EXT.") \
	F(FLAG, _, pbuffer, "Whether it needed a pbuffer to become current.") \
	F(FLAG, _, drew, "Whether pixels were drawn and read back right.") \
	F(INDEX, _, device, "The EGL device on which the display landed.") \
	F(INDEX, _, window_configs, "The configs that an empty attribute list matches.") \
	F(TEXT, _, deaf_library, "A GL library whose own entry points do not reach this context.")
struct context { CONTEXT_FIELDS(MEMBER) };
RECORD(context, CONTEXT_FIELDS);

#define COMMON_DEVICE_FIELDS(F) \
	F(INDEX, _, index, "Its place in its API's list, or in its OpenCL platform.") \
	F(TEXT, _, library, "The driver that offers it, where known.") \
	F(TEXT, _, name, "Its name.") \
	F(TEXT, _, vendor, "Its vendor's name.") \
	F(TEXT, _, extensions, "The device extensions.") \
	F(TEXT, _, uuid, "Its UUID.") \
	F(TEXT, _, pci, "Its PCI address.") \
	F(TEXTS, _, nodes, "Its DRM nodes.") \
	F(INDEX, _, cuda, "Its CUDA ordinal, where it was asked.") \
	F(LIST, context, contexts, "One for each flavour of GL that was tried on it.") \
	F(JSON, _, info, "Its properties; only for the info command.")
#define DEVICE_FIELDS(F) \
	F(INLINE, outcome, outcome, "") \
	F(INDEX, _, platform, "The index of its OpenCL platform.") \
	COMMON_DEVICE_FIELDS(F) \
	F(INT, _, vendor_id, "Its vendor's number.") \
	F(TEXT, _, version, "The version of the API that it offers.") \
	F(TEXT, _, driver_version, "The version of its driver.") \
	F(FLAG, _, gpu, "Whether its type is GPU and not CPU.")
#define DISPLAY_FIELDS(F) \
	F(ENUM, display_kind, kind, "An EGL device, or the default or surfaceless display.") \
	F(MAYBE, step, query_failure, "The call at which identifying it failed.", .key = "failure")
#define EGL_DEVICE_FIELDS(F) DISPLAY_FIELDS(F) COMMON_DEVICE_FIELDS(F)
struct device {
	enum api_id api;
	DEVICE_FIELDS(MEMBER)
	DISPLAY_FIELDS(MEMBER)
};
RECORD(device, DEVICE_FIELDS);
RECORD_VIEW(egl_device, device, EGL_DEVICE_FIELDS);

#define PLATFORM_FIELDS(F) \
	F(INT, _, index, "Its place in clGetPlatformIDs.") \
	F(TEXT, _, library, "The driver that offers it.") \
	F(TEXT, _, name, "CL_PLATFORM_NAME.") \
	F(TEXT, _, version, "CL_PLATFORM_VERSION.") \
	F(TEXT, _, extensions, "CL_PLATFORM_EXTENSIONS.") \
	F(INT, _, device_count, "How many devices it offers.") \
	F(MAYBE, step, failure, "The call at which listing them failed.") \
	F(JSON, _, info, "Its properties; only for the info command.")
struct platform { PLATFORM_FIELDS(MEMBER) };
RECORD(platform, PLATFORM_FIELDS);

#define CUDA_DEVICE_FIELDS(F) \
	F(INT, _, ordinal, "Its number under CUDA_VISIBLE_DEVICES.") \
	F(TEXT, _, name, "Its name.") \
	F(TEXT, _, uuid, "Its UUID.") \
	F(TEXT, _, pci, "Its PCI address.")
struct cuda_device { CUDA_DEVICE_FIELDS(MEMBER) };
RECORD(cuda_device, CUDA_DEVICE_FIELDS);

#define TIMING_FIELDS(F) \
	F(WORD, _, frame, "1080p, 4K or 64MiB.") \
	F(REAL, _, ms, "The median time of a round trip.")
struct timing { TIMING_FIELDS(MEMBER) };
RECORD(timing, TIMING_FIELDS);

#define ATTEMPT_FIELDS(F) \
	F(INLINE, outcome, outcome, "") \
	F(ENUM, route, route, "The way by which data was to move.", .may_grow = true) \
	F(ENUM, variant, variant, "What was changed from the plain way.", .may_grow = true) \
	F(ENUM, gl_flavor, flavor, "The GL API.", .key = "api") \
	F(INDEX, _, egl, "The EGL device; none for the surfaceless or default display.") \
	F(INDEX, _, platform, "The OpenCL platform.") \
	F(INDEX, _, device, "The OpenCL device within it.") \
	F(TEXT, _, unavailable, "Why it could not be tried.") \
	F(FLAG, _, buffers, "Whether a buffer carried data both ways.") \
	F(FLAG, _, images, "Whether an image did.") \
	F(TEXT, _, image_problem, "Why images do not work on a route that passes with buffers.") \
	F(LIST, timing, timings, "Frame times; only for the routes command.")
struct attempt { ATTEMPT_FIELDS(MEMBER) };
RECORD(attempt, ATTEMPT_FIELDS);

#define API_FIELDS(F, ID, name, prefix, view) \
	F(PART, loader, loaders[API_##ID], "That API's loader and its drivers.", .key = #name) \
	F(LIST, view, devices[API_##ID], "Its devices, with the result of the proof on each.", .key = #prefix "_devices")
#define COMMON_RESULT_FIELDS(F) \
	F(PART, host, host, "The machine.") \
	F(LIST, platform, platforms, "The OpenCL platforms.", .key = "cl_platforms") \
	F(LIST, cuda_device, cuda_devices, "The CUDA devices, where they were needed.") \
	F(LIST, attempt, attempts, "Each try at moving data between GL and OpenCL.") \
	F(LIST, step, steps, "The driver calls.")
#define RESULT_FIELDS(F) COMMON_RESULT_FIELDS(F) APIS(API_FIELDS, F)
struct result {
	COMMON_RESULT_FIELDS(MEMBER)
	struct loader *loaders[API_COUNT];
	struct device_list devices[API_COUNT];
};
RECORD(result, RESULT_FIELDS);
/* clang-format on */

struct loader *result_loader(const struct result *result, enum api_id api);
/* These return NULL where there is no such thing. */
struct device *result_display(const struct result *result, enum display_kind kind, int index);
struct platform *result_platform(const struct result *result, int index);
struct device *result_processor(const struct result *result, int platform, int index);
struct device *attempt_display(const struct result *result, const struct attempt *attempt);
/* The first context on the display that drew. */
const struct context *display_drawn(const struct device *display);
/* The call that keeps a display from drawing. */
const struct step *display_failure(const struct device *display);

bool passed(const struct outcome *outcome);
/* Whether the driver crashed, hung or exited in this step. Takes NULL. */
bool step_is_fatal(const struct step *step);
/* Whether a driver keeps the loader from listing anything, so that the others were judged alone. */
bool loader_is_split(const struct loader *loader);
/* Whether a GL renderer or OpenCL device of this name runs on the CPU. */
bool name_is_software(const char *name);
bool display_is_software(const struct device *display);
bool processor_is_software(const struct device *processor);
bool attempt_is_control(const struct attempt *attempt);
/* Whether two attempts join the same EGL device and the same OpenCL device. */
bool attempts_share_pair(const struct attempt *a, const struct attempt *b);
/* What to call the platform's driver: its library, or else its name; "" for NULL. */
const char *platform_driver(const struct platform *platform);

/* "egl:0", "default display". */
const char *display_label(const struct device *display);
/* "cl:1.0". */
const char *processor_label(const struct device *processor);
/* "CL_INVALID_OPERATION (-59)", "EGL_BAD_MATCH (0x3009)", "error -9999". */
const char *step_code(const struct step *step);
/* "clCreateContext = CL_INVALID_OPERATION (-59)", "eglInitialize crashed (SIGSEGV)". */
const char *step_describe(const struct step *step);
/* The file that a dlopen error is about, which is often a dependency. */
const char *library_blamed(const struct library *library);
/* "580.178.04" from the file name of an NVIDIA library, or "". */
const char *nvidia_file_version(const char *path);
