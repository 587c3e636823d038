/* Trials for the default display, on which no verdict depends. */
#pragma once

#include "run/plan.h"

struct side_trials {
	const struct report *report;
	const struct gpu_set *before;
	struct plan *control;
	struct LIST_OF(struct side_run) runs;
};

/* Submits those that the result calls for; `data` is a `struct side_trials` with its report set. */
void side_trials_start(const struct result *result, void *data);
/* Their results, once the pool has run. */
struct trial_list side_trials_finish(const struct side_trials *trials);
