/*
 * Runs a command, and records its graphics set-up.
 *
 *     egldoctor (trace.c, watch.c) -> keeper (keeper.c) -> the command, with module/ inside it
 *
 * The module appends events to shared memory (log.h). Once the command has ended, replay.c and its
 * helpers turn them into the record.
 */
#pragma once

#include "report/program.h"

struct trace_options {
	struct texts variables; /* the exact names of those to record; at most 500 */
	struct texts libraries; /* shell patterns for the base names of libraries of interest */
	/* The rest is for running a command again, to test a fix. */
	struct variables changes;
	bool sets_address_space;
	int address_space_kib; /* 0 is as much as this user may have */
	bool silent;           /* stdin, stdout and stderr are /dev/null */
	double timeout;        /* seconds after which the command is killed; 0 is never */
};

/*
 * Returns when the command has ended. Signals are passed on to it meanwhile, so the caller must
 * have no other thread. It prints nothing, and leaves no child and no changed signal state.
 */
struct program *trace_run(char **command, const struct trace_options *options);

/* Ends this process with the program's exit status, or by its signal. */
_Noreturn void trace_exit_like(const struct program *program);
