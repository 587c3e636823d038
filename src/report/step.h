/* A step: one driver call, and how it ended. */
#pragma once

#include "report/record.h"

/* clang-format off */
#define STEP_FIELDS(F) \
	F(ENUM, stage, stage, "The stage that the call belongs to.", .required = true) \
	F(TEXT, _, subject, "The library, device or pair that it was made on.") \
	F(WORD, _, call, "The function; empty for a skipped stage.", .required = true) \
	F(ENUM, status, status, "How it ended.", .required = true) \
	F(INT, _, code, "The API's error code, the signal of a crash, or the status of an exit.") \
	F(WORD, _, error, "The code's symbolic name; empty if it has none.") \
	F(REAL, _, ms, "How long it took.") \
	F(TEXT, _, message, "Debug or callback text, a build log, or what was wrong with the data.", .free_text = true) \
	F(TEXT, _, output, "What the driver printed meanwhile.", .free_text = true) \
	F(TEXT, _, file, "For a bus error, the file whose pages could not be read.") \
	F(TEXT, _, blocked_by, "For a skipped stage, the stage that blocked it.")
struct step { STEP_FIELDS(MEMBER) };
RECORD(step, STEP_FIELDS);

#define OUTCOME_FIELDS(F) \
	F(ENUM, status, status, "How the probe ended.") \
	F(MAYBE, step, failure, "The call at which it failed.")
struct outcome { OUTCOME_FIELDS(MEMBER) };
RECORD(outcome, OUTCOME_FIELDS);
/* clang-format on */

/* What the failed call was doing. */
enum step_task {
	STEP_LOADING,   /* a library */
	STEP_OPENING,   /* a display, device, context or queue */
	STEP_BUILDING,  /* a kernel or shader */
	STEP_IMPORTING, /* a GL object into OpenCL */
	STEP_COMPARING, /* the data that came back */
	STEP_CHECKING_VERSION,
	STEP_RUNNING,
};

enum step_task step_task(const struct step *step);
bool outcome_passed(const struct outcome *outcome);
/* These take NULL. */
bool step_is_fatal(const struct step *step);
bool step_lacks_memory(const struct step *step);
/* Whether another process on the same GPU can be the reason for this error. */
bool step_may_be_contention(const struct step *step);
/* All that the driver said or printed in the call. */
const char *step_words(const struct step *step);
/* "CL_INVALID_OPERATION (-59)", "EGL_BAD_MATCH (0x3009)", "error -9999". */
const char *step_code(const struct step *step);
/* "clCreateContext = CL_INVALID_OPERATION (-59)", "eglInitialize crashed (SIGSEGV)". */
const char *step_describe(const struct step *step);
