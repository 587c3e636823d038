/* An exam: everything that was measured under one environment. */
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
RECORD(step, STEP_FIELDS);

#define OUTCOME_FIELDS(F) \
	F(ENUM, status, status, "How the probe ended.") \
	F(MAYBE, step, failure, "The call at which it failed.")
RECORD(outcome, OUTCOME_FIELDS);

#define LIBRARY_FIELDS(F) \
	F(TEXT, _, name, "The name given to dlopen.") \
	F(TEXT, _, wanted_by, "The library that asks for it at run time.") \
	F(TEXT, _, path, "The real path that loaded.") \
	F(TEXT, _, error, "What dlerror said.") \
	F(FLAG, _, has_entry, "Whether it exports what the loader looks for.") \
	F(LIST, copy, copies, "Files on disk with the name that the error blames.")
RECORD(library, LIBRARY_FIELDS);

#define DRIVER_FIELDS(F) \
	F(TEXT, _, manifest, "The JSON or .icd file; empty if a variable names the library.") \
	F(ENUM, flaw, flaw, "Why the loader drops the file.") \
	F(TEXT, _, detail, "More on the flaw.") \
	F(PART, library, library, "The library that it names, or plainly meant to name.") \
	F(PART, outcome, alone, "Listing its devices with no other driver registered.") \
	F(INDEX, _, count, "The EGL devices or OpenCL platforms that it then offered.")
RECORD(driver, DRIVER_FIELDS);

#define STACK_FIELDS(F) \
	F(INLINE, outcome, listing, "") \
	F(PART, library, loader, "libEGL.so.1 or libOpenCL.so.1.") \
	F(ENUM, loader_kind, loader_kind, "Whose rules of discovery it follows.") \
	F(FLAG, _, needs_slash, "Whether it ignores a directory that lacks a trailing slash.") \
	F(TEXT, _, override, "The variable that replaces its search path.") \
	F(TEXTS, _, directories, "Where it looks for manifests.") \
	F(TEXT, _, extensions, "The EGL client extensions.") \
	F(LIST, driver, drivers, "The registered drivers, in the loader's order.") \
	F(LIST, library, companions, "Libraries that a failing driver asked for in vain.") \
	F(LIST, stray, strays, "Unregistered drivers; sought only after a failure.") \
	F(MAYBE, library, unversioned, "The loader under its development name.")
RECORD(stack, STACK_FIELDS);

#define CONTEXT_FIELDS(F) \
	F(INLINE, outcome, outcome, "") \
	F(ENUM, api, api, "OpenGL or OpenGL ES.") \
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
RECORD(context, CONTEXT_FIELDS);

#define DISPLAY_FIELDS(F) \
	F(ENUM, display_kind, kind, "An EGL device, or the default or surfaceless display.") \
	F(INDEX, _, index, "Its place in eglQueryDevicesEXT.") \
	F(TEXT, _, library, "The driver that offers it, where known.") \
	F(TEXT, _, name, "EGL_RENDERER_EXT.") \
	F(TEXT, _, vendor, "The device's EGL_VENDOR.") \
	F(TEXT, _, extensions, "The device extensions.") \
	F(TEXT, _, uuid, "EGL_DEVICE_UUID_EXT.") \
	F(TEXT, _, pci, "The PCI address of its DRM node.") \
	F(TEXTS, _, nodes, "Its DRM nodes.") \
	F(INDEX, _, cuda, "EGL_CUDA_DEVICE_NV, where it was asked.") \
	F(MAYBE, step, failure, "The call at which identifying it failed.") \
	F(LIST, context, contexts, "One for each API that was tried.") \
	F(JSON, _, info, "Its properties; only for the info command.")
RECORD(display, DISPLAY_FIELDS);

#define PLATFORM_FIELDS(F) \
	F(INT, _, index, "Its place in clGetPlatformIDs.") \
	F(TEXT, _, library, "The driver that offers it.") \
	F(TEXT, _, name, "CL_PLATFORM_NAME.") \
	F(TEXT, _, version, "CL_PLATFORM_VERSION.") \
	F(TEXT, _, extensions, "CL_PLATFORM_EXTENSIONS.") \
	F(INT, _, device_count, "How many devices it offers.") \
	F(MAYBE, step, failure, "The call at which listing them failed.") \
	F(JSON, _, info, "Its properties; only for the info command.")
RECORD(platform, PLATFORM_FIELDS);

#define PROCESSOR_FIELDS(F) \
	F(INLINE, outcome, outcome, "") \
	F(INT, _, platform, "The index of its platform.") \
	F(INT, _, index, "Its place in that platform.") \
	F(TEXT, _, name, "CL_DEVICE_NAME.") \
	F(TEXT, _, vendor, "CL_DEVICE_VENDOR.") \
	F(INT, _, vendor_id, "CL_DEVICE_VENDOR_ID.") \
	F(TEXT, _, version, "CL_DEVICE_VERSION.") \
	F(TEXT, _, driver_version, "CL_DRIVER_VERSION.") \
	F(TEXT, _, extensions, "CL_DEVICE_EXTENSIONS.") \
	F(TEXT, _, uuid, "CL_DEVICE_UUID_KHR.") \
	F(TEXT, _, pci, "Its PCI address.") \
	F(FLAG, _, gpu, "Whether its type is GPU and not CPU.") \
	F(JSON, _, info, "Its properties; only for the info command.")
RECORD(processor, PROCESSOR_FIELDS);

#define CUDA_DEVICE_FIELDS(F) \
	F(INT, _, ordinal, "Its number under CUDA_VISIBLE_DEVICES.") \
	F(TEXT, _, name, "Its name.") \
	F(TEXT, _, uuid, "Its UUID.") \
	F(TEXT, _, pci, "Its PCI address.")
RECORD(cuda_device, CUDA_DEVICE_FIELDS);

#define TIMING_FIELDS(F) \
	F(WORD, _, frame, "1080p, 4K or 64MiB.") \
	F(REAL, _, ms, "The median time of a round trip.")
RECORD(timing, TIMING_FIELDS);

#define ATTEMPT_FIELDS(F) \
	F(INLINE, outcome, outcome, "") \
	F(ENUM, route, route, "The way by which data was to move.") \
	F(ENUM, variant, variant, "What was changed from the plain way.") \
	F(ENUM, api, api, "The GL API.") \
	F(INDEX, _, egl, "The EGL device; none for the surfaceless or default display.") \
	F(INDEX, _, platform, "The OpenCL platform.") \
	F(INDEX, _, device, "The OpenCL device within it.") \
	F(TEXT, _, unavailable, "Why it could not be tried.") \
	F(FLAG, _, buffers, "Whether a buffer carried data both ways.") \
	F(FLAG, _, images, "Whether an image did.") \
	F(TEXT, _, image_problem, "Why images do not work on a route that passes with buffers.") \
	F(LIST, timing, timings, "Frame times; only for the routes command.")
RECORD(attempt, ATTEMPT_FIELDS);

#define EXAM_FIELDS(F) \
	F(PART, host, host, "The machine.") \
	F(PART, stack, egl, "The EGL loader and its drivers.") \
	F(PART, stack, opencl, "The OpenCL loader and its drivers.") \
	F(LIST, display, egl_devices, "The EGL devices, then the default and surfaceless displays.") \
	F(LIST, platform, cl_platforms, "The OpenCL platforms.") \
	F(LIST, processor, cl_devices, "The OpenCL devices, with the result of a kernel on each.") \
	F(LIST, cuda_device, cuda_devices, "The CUDA devices, where they were needed.") \
	F(LIST, attempt, attempts, "Each try at moving data between GL and OpenCL.") \
	F(LIST, step, steps, "The driver calls.")
RECORD(exam, EXAM_FIELDS);
/* clang-format on */

struct stack *exam_stack(const struct exam *exam, enum side side);
/* These return NULL where there is no such thing. */
struct display *exam_display(const struct exam *exam, enum display_kind kind, int index);
struct platform *exam_platform(const struct exam *exam, int index);
struct processor *exam_processor(const struct exam *exam, int platform, int index);
struct display *attempt_display(const struct exam *exam, const struct attempt *attempt);
/* The first context on the display that drew. */
const struct context *display_drawn(const struct display *display);
/* The call that keeps a display from drawing. */
const struct step *display_failure(const struct display *display);

bool passed(const struct outcome *outcome);
/* Whether the driver crashed, hung or exited in this step. Takes NULL. */
bool step_is_fatal(const struct step *step);
/* Whether a driver keeps the loader from listing anything, so that the others were judged alone. */
bool stack_is_split(const struct stack *stack);
/* Whether a GL renderer or OpenCL device of this name runs on the CPU. */
bool name_is_software(const char *name);
bool display_is_software(const struct display *display);
bool processor_is_software(const struct processor *processor);
bool attempt_is_control(const struct attempt *attempt);
/* Whether two attempts join the same EGL device and the same OpenCL device. */
bool attempts_share_pair(const struct attempt *a, const struct attempt *b);
/* What to call the platform's driver: its library, or else its name; "" for NULL. */
const char *platform_driver(const struct platform *platform);

/* "egl:0", "default display". */
const char *display_label(const struct display *display);
/* "cl:1.0". */
const char *processor_label(const struct processor *processor);
/* "CL_INVALID_OPERATION (-59)", "EGL_BAD_MATCH (0x3009)", "error -9999". */
const char *step_code(const struct step *step);
/* "clCreateContext = CL_INVALID_OPERATION (-59)", "eglInitialize crashed (SIGSEGV)". */
const char *step_describe(const struct step *step);
/* The file that a dlopen error is about, which is often a dependency. */
const char *library_blamed(const struct library *library);
/* "580.178.04" from the file name of an NVIDIA library, or "". */
const char *nvidia_file_version(const char *path);
