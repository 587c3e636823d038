#include "run/side-trials.h"

#include "diagnose/diagnose.h"
#include "gpu/join.h"
#include "gpu/landing.h"
#include "run/fix-files.h"
#include "run/phases.h"

struct side_run {
	struct proposal_list proposals;
	struct plan *plan;
};

static struct plan *start(const struct side_trials *trials, struct proposal_list proposals)
{
	const struct history *history = trials->report->history;
	const struct host *host = history->result->host;
	const struct change *staged = fix_files_stage(
		change_merge(history_change(history), proposals_change(proposals)), host);
	if (!staged) {
		return NULL;
	}
	struct plan *plan = phases_start(host, trials->report->request, staged, PURPOSE_DISPLAY);
	plan_release(plan);
	return plan;
}

void side_trials_start(const struct result *result, void *data)
{
	struct side_trials *trials = data;
	*trials = (struct side_trials){.report = trials->report};
	trials->before = gpu_set_new(result, trials->report->request);
	enum landing landing = landing_of_default(trials->before);
	if (landing == LANDING_UNTRIED || landing == LANDING_GOOD) {
		return;
	}
	FOR_EACH (candidate, diagnose_side_candidates(trials->report, result)) {
		struct side_run *run = NEW(struct side_run);
		*run = (struct side_run){candidate->proposals, start(trials, candidate->proposals)};
		if (run->plan) {
			PUSH(trials->runs, run);
		}
	}
	if (trials->runs.len) {
		trials->control = start(trials, (struct proposal_list){0});
	}
}

static enum status status_of(const struct side_trials *trials, const struct plan *plan)
{
	return landing_is_fixed(trials->before, gpu_set_new(plan->result, plan->request))
		       ? STATUS_PASS
		       : STATUS_FAIL;
}

struct trial_list side_trials_finish(const struct side_trials *trials)
{
	struct trial_list results = {0};
	FOR_EACH (run, trials->runs) {
		struct trial *trial = RECORD_NEW(trial);
		trial->proposals = run->proposals;
		trial->capabilities.of[CAP_RENDER] = status_of(trials, run->plan);
		trial->control = status_of(trials, trials->control);
		PUSH(results, trial);
	}
	return results;
}
