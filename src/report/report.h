/* The report: the request, the facts, the trials, and what diagnose/ makes of them. */
#pragma once

#include "report/result.h"

#define REPORT_SCHEMA 1

/* clang-format off */
#define REQUEST_FIELDS(F) \
	F(CAPS, _, required, "The capabilities that decide the verdict.") \
	F(FLAG, _, full, "Whether everything was probed, and not just what they need.") \
	F(TEXT, _, device, "The value of --device.") \
	F(ENUM, gl_flavor, flavor, "The value of --api.", .key = "api") \
	F(INT, _, gl_version, "The value of --gl-version, as 10 * major + minor; 0 for any.") \
	F(INT, _, min_gpus, "The value of --min-gpus.") \
	F(REAL, _, timeout, "The value of --timeout.")
struct request { REQUEST_FIELDS(MEMBER) };
RECORD(request, REQUEST_FIELDS);

#define FILE_FIELDS(F) \
	F(TEXT, _, path, "Where it goes.") \
	F(TEXT, _, content, "Its text.") \
	F(TEXT, _, link, "Or else its target, for a symbolic link.")
struct file { FILE_FIELDS(MEMBER) };
RECORD(file, FILE_FIELDS);

#define CHANGE_FIELDS(F) \
	F(VARIABLES, _, env, "Variables to set; null unsets one.") \
	F(LIST, file, files, "Files that they refer to; the env and exec commands write them.") \
	F(INDEX, _, address_space_kib, "A new value for ulimit -v; 0 is unlimited.")
struct change { CHANGE_FIELDS(MEMBER) };
RECORD(change, CHANGE_FIELDS);

#define REMEDY_FIELDS(F) \
	F(ENUM, remedy_kind, kind, "What sort of change it is.") \
	F(ENUM, api_id, api, "The stack that it should mend.", .key = "side") \
	F(TEXT, _, subject, "The variable, file or library that it is about.") \
	F(TEXT, _, detail, "The value, path entry or manifest that goes with it.") \
	F(INLINE, change, change, "")
struct remedy { REMEDY_FIELDS(MEMBER) };
RECORD(remedy, REMEDY_FIELDS);

#define TRIAL_FIELDS(F) \
	F(LIST, remedy, remedies, "What was changed, on top of the trials that were kept before it.") \
	F(VERDICTS, _, capabilities, "The result in fresh workers.") \
	F(MAYBE, result, result, "Present if the change helped and was kept.", .key = "exam")
struct trial { TRIAL_FIELDS(MEMBER) };
RECORD(trial, TRIAL_FIELDS);

#define HISTORY_FIELDS(F) \
	F(INLINE, result, result, "", .key = "exam") \
	F(LIST, trial, trials, "The changes that were tried, in order.")
struct history { HISTORY_FIELDS(MEMBER) };
RECORD(history, HISTORY_FIELDS);

#define FIX_FIELDS(F) \
	F(TEXT, _, text, "What to do.") \
	F(TEXTS, _, commands, "Shell commands that do it.") \
	F(INLINE, change, change, "") \
	F(FLAG, _, verified, "Whether a fresh worker passed with it.")
struct fix { FIX_FIELDS(MEMBER) };
RECORD(fix, FIX_FIELDS);

#define FINDING_FIELDS(F) \
	F(WORD, _, id, "A stable name; see egldoctor-findings(7).") \
	F(ENUM, severity, severity, "An error blocks a required capability.") \
	F(CAPS, _, blocks, "The capabilities that fail because of it.") \
	F(TEXT, _, subject, "The culprit: a file, library, variable, node or call.") \
	F(TEXT, _, summary, "What is wrong.") \
	F(TEXTS, _, evidence, "What shows it.") \
	F(PART, fix, fix, "What mends it.")
struct finding { FINDING_FIELDS(MEMBER) };
RECORD(finding, FINDING_FIELDS);

#define LINE_FIELDS(F) \
	F(INT, _, depth, "0 for a device, 1 for a result, 2 for a question or the cause.") \
	F(ENUM, mark, mark, "The result.") \
	F(TEXT, _, label, "The device, capability or question.") \
	F(TEXT, _, text, "The answer and its evidence.")
struct line { LINE_FIELDS(MEMBER) };
RECORD(line, LINE_FIELDS);

#define GPU_FIELDS(F) \
	F(TEXT, _, name, "The model.") \
	F(TEXT, _, pci, "The PCI address.") \
	F(TEXT, _, uuid, "The UUID.") \
	F(INT, _, vendor_id, "The PCI vendor, or 0.") \
	F(TEXTS, _, nodes, "Its device nodes.") \
	F(WORD, _, kernel_driver, "The kernel driver.") \
	F(TEXT, _, driver_version, "The version of its driver.") \
	F(TEXTS, _, egl, "Its EGL devices, as egl:INDEX.") \
	F(INDEX, _, cuda, "Its CUDA ordinal.") \
	F(TEXTS, _, opencl, "Its OpenCL devices, as cl:PLATFORM.DEVICE.") \
	F(FLAG, _, software, "Whether it runs on the CPU.") \
	F(FLAG, _, allocated, "Whether it is a GPU given to this process, so that it must pass.", .key = "given") \
	F(FLAG, _, usable, "Whether this process may use it.") \
	F(TEXT, _, remark, "Why it is not given or usable, or why it could not be joined.")
struct gpu { GPU_FIELDS(MEMBER) };
RECORD(gpu, GPU_FIELDS);

#define REPORT_FIELDS(F) \
	F(INT, _, schema, "The version of this format.") \
	F(WORD, _, version, "The version of egldoctor that ran the probe.") \
	F(WORD, _, time, "When it ran, in UTC.") \
	F(FLAG, _, ok, "Whether every required capability passes.") \
	F(INLINE, request, request, "") \
	F(VERDICTS, _, capabilities, "The verdicts, for the environment as it was found.") \
	F(LIST, finding, findings, "Root causes first, the deepest at the top.") \
	F(LIST, gpu, gpus, "One entry for each physical GPU or software device.") \
	F(LIST, line, tree, "The decision tree, from top to bottom.") \
	F(INLINE, history, history, "") \
	F(MAYBE, history, conda, "The same probe through the active conda environment's libraries.") \
	F(LIST, trial, side_trials, "Changes tried for warnings, which no verdict depends on.")
struct report { REPORT_FIELDS(MEMBER) };
RECORD(report, REPORT_FIELDS);
/* clang-format on */

/* A new change that makes `base` and then `more`. */
struct change *change_merge(const struct change *base, const struct change *more);
/* The change that all of a trial's remedies make together. */
struct change *trial_change(const struct trial *trial);
/* The result after the last trial that was kept, and the change that leads to it. */
struct result *history_last_result(const struct history *history);
struct change *history_change(const struct history *history);
/* Shell commands for the variables and the limit of a change. */
struct texts change_commands(const struct change *change);
/* The capabilities that a request has probed and tries to mend. */
unsigned request_wanted(const struct request *request);
