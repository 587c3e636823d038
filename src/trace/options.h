/* How to run a traced command. */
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
