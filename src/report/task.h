/*
 * What passes between the reporting process and a worker. A task goes down the
 * socket as one line of JSON, and messages come back the same way.
 */
#pragma once

#include "report/result.h"

/* A report lists steps in this order. */
enum task_kind {
	TASK_OPEN_NODE,
	TASK_EGL_LOAD,
	TASK_EGL_LIST,
	TASK_EGL_IDENTIFY,
	TASK_EGL_CUDA,
	TASK_RENDER,
	TASK_EGL_INFO,
	TASK_CL_LOAD,
	TASK_CL_LIST,
	TASK_CL_PLATFORM,
	TASK_CL_IDENTIFY,
	TASK_COMPUTE,
	TASK_CL_INFO,
	TASK_CUDA_LIST,
	TASK_LIBRARY,
	TASK_ROUTE,
};

extern const char *const task_kind_names[];

/* clang-format off */
#define TASK_FIELDS(F) \
	F(ENUM, task_kind, kind, "") \
	F(TEXT, _, subject, "What the steps are said to be about.") \
	F(ENUM, api_id, api, "Whose driver a library task opens.") \
	F(TEXT, _, path, "The node or library to open, or the driver of the platform.") \
	F(ENUM, display_kind, display, "") \
	F(INT, _, egl, "The EGL device, as this worker numbers them.") \
	F(ENUM, gl_flavor, flavor, "") \
	F(INT, _, gl_version, "") \
	F(INT, _, platform, "The platform, as this worker is expected to number them.") \
	F(TEXT, _, platform_name, "Finds it where the numbers differ.") \
	F(INDEX, _, device, "") \
	F(ENUM, route, route, "") \
	F(ENUM, variant, variant, "") \
	F(TEXT, _, uuid, "The GPU that an exporter must allocate on.") \
	F(TEXT, _, pci, "") \
	F(FLAG, _, shallow, "Stop at the first answer: where a display lands, whether a context is made.") \
	F(FLAG, _, thorough, "Also check what no verdict needs.") \
	F(FLAG, _, binds_now, "Open the library as the Khronos loader does, with RTLD_NOW.") \
	F(FLAG, _, uncached, "Build a kernel that no cache can hold.") \
	F(FLAG, _, timed, "Measure frame times.") \
	F(FLAG, _, ld_debug, "The worker runs under LD_DEBUG: report the libraries that did not load.")
struct task { TASK_FIELDS(MEMBER) };
RECORD(task, TASK_FIELDS);

#define ANSWER_FIELDS(F) \
	F(INT, _, count, "How many devices or platforms were listed.") \
	F(TEXT, _, extensions, "") \
	F(MAYBE, library, library, "") \
	F(MAYBE, device, display, "") \
	F(MAYBE, context, context, "") \
	F(MAYBE, platform, platform, "") \
	F(MAYBE, device, processor, "") \
	F(MAYBE, attempt, attempt, "") \
	F(LIST, cuda_device, cuda_devices, "") \
	F(LIST, library, dependencies, "") \
	F(JSON, _, info, "")
struct answer { ANSWER_FIELDS(MEMBER) };
RECORD(answer, ANSWER_FIELDS);

#define MESSAGE_FIELDS(F) \
	F(MAYBE, step, step, "A call has returned.") \
	F(MAYBE, answer, answer, "What is known so far; replaces the answer before it.") \
	F(MAYBE, outcome, done, "The task has ended.")
struct message { MESSAGE_FIELDS(MEMBER) };
RECORD(message, MESSAGE_FIELDS);
/* clang-format on */

/* Limits on what a driver may claim. Beyond them it is taken to be broken. */
#define MAX_DEVICES 256
#define MAX_MESSAGE (1 << 21)
/* Driver output that one call may produce, and how much of its end is kept. */
#define OUTPUT_CAPACITY (1 << 20)
#define OUTPUT_KEPT 1000

/*
 * Shared memory in which a worker announces each call before it makes it, so
 * that a death or a hang is pinned to the call at no cost in system calls.
 */
struct current_call {
	volatile unsigned serial;
	volatile int stage;
	char call[64];
};

/* Sends a record as one line. Returns false if the other end is gone. */
bool wire_send(int socket, const struct record_type *type, const void *record);
/* Parses one line. Returns NULL if it is not such a record. */
void *wire_parse(const struct record_type *type, const char *line, size_t length);
/* What a driver has printed to the capture file since it was last rewound, up to `limit` bytes. */
const char *wire_take_output(int capture, size_t limit);
