/* Trials for the warnings that have a fix. No verdict depends on them. */
#pragma once

#include "diagnose/machine.h"

struct side_trials {
	const struct host *host;
	const struct change *base;
	/* Whether to try what nearly every headless machine would need: no window system, no
	 * libEGL.so. */
	bool thorough;
	const struct machine *before;
	struct LIST_OF(struct side_run) runs;
};

/* Submits the trials that the machine calls for; `data` is a `struct side_trials`. */
void side_trials_start(const struct machine *machine, void *data);
/* Their results, once the pool has run. */
struct trial_list side_trials_finish(const struct side_trials *trials);
