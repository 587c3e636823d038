#include "run/trials.h"

#include <string.h>

#include "diagnose/remedies.h"
#include "run/fix-files.h"
#include "run/pool.h"
#include "run/survey.h"

#define MAX_ROUNDS 6
#define MAX_REMEDIES 40
#define MIN_HURRIED_TIMEOUT 5
/* The likeliest remedy runs alone; the rest run this many at a time. */
#define WAVE 4

struct run {
	struct trial *trial;
	struct survey *survey;
	const struct machine *machine;
	long gain;
};

struct bench {
	struct trial_list *trials;
	const struct request *request;
	const struct host *host;
	const struct change *base;
	const struct machine *before;
	struct LIST_OF(struct run) running;
};

static void start(struct bench *bench, struct remedy_list remedies)
{
	struct run *run = NEW(struct run);
	run->trial = RECORD_NEW(trial);
	run->trial->remedies = remedies;
	const struct change *staged =
		fix_files_stage(change_merge(bench->base, trial_change(run->trial)), bench->host);
	if (staged) {
		run->survey = survey_start(bench->host, bench->request, staged, PURPOSE_CHECK);
		PUSH(bench->running, run);
		PUSH(*bench->trials, run->trial);
	}
}

/* Waits for the running trials, and returns the best of them and `best`. */
static struct run *finish(struct bench *bench, struct run *best)
{
	pool_run();
	FOR_EACH (run, bench->running) {
		survey_release(run->survey);
		run->machine = machine_join(survey_exam(run->survey), bench->request);
		run->trial->capabilities = machine_verdicts(run->machine);
		run->gain = remedy_gain(bench->before, run->machine, run->trial->remedies.at[0]);
		best = run->gain > (best ? best->gain : 0) ? run : best;
	}
	bench->running.len = 0;
	return best;
}

/* Software that works does not end the search, since a later remedy may bring a GPU to light. */
static bool cures(const struct run *run)
{
	enum api_id api = run->trial->remedies.at[0]->api;
	return api == API_SHARING
		       ? run->trial->capabilities.of[CAP_INTEROP] == STATUS_PASS
		       : run->machine->counted.len && machine_side_works(run->machine, api);
}

/* Two faults can hide each other, so that only removing both shows anything. */
static struct run *remove_together(struct bench *bench, struct remedy_list remedies)
{
	struct remedy_list needed = {0};
	FOR_EACH (remedy, remedies) {
		if (remedy_is_removal(remedy)) {
			PUSH(needed, remedy);
		}
	}
	if (needed.len < 2) {
		return NULL;
	}
	start(bench, remedies_combine(bench->before, needed));
	struct run *best = finish(bench, NULL);
	FOR_EACH (spared, best ? needed : (struct remedy_list){0}) {
		struct remedy_list fewer = {0};
		FOR_EACH (remedy, needed) {
			if (remedy != spared) {
				PUSH(fewer, remedy);
			}
		}
		if (fewer.len >= 2) {
			start(bench, remedies_combine(bench->before, fewer));
		}
		struct run *run = finish(bench, NULL);
		if (run && run->gain >= best->gain) {
			best = run;
			needed = fewer;
		}
	}
	return best;
}

static struct run *find_best(struct bench *bench, bool keep_library_path)
{
	struct remedy_list remedies = {0};
	FOR_EACH (remedy, remedies_find(bench->before)) {
		if (remedies.len < MAX_REMEDIES &&
		    !(keep_library_path &&
		      variables_mention(remedy->change->env, "LD_LIBRARY_PATH"))) {
			PUSH(remedies, remedy);
		}
	}
	struct run *best = NULL;
	for (size_t i = 0; i < remedies.len && !(best && cures(best)); i++) {
		start(bench, (struct remedy_list){&remedies.at[i], 1});
		if (i % WAVE == 0 || i + 1 == remedies.len) {
			best = finish(bench, best);
		}
	}
	/* Registering a driver also gets round variables that hide it, and those are then the
	 * cause. */
	struct run *together = !best || best->trial->remedies.at[0]->kind == REMEDY_REGISTER
				       ? remove_together(bench, remedies)
				       : NULL;
	return together && (!best || together->gain >= best->gain) ? together : best;
}

void trials_mend(struct history *history, const struct request *request, const struct change *base)
{
	/* A driver that has hung will hang in most trials too, and need not be waited for so long
	 * again. */
	struct request *hurried = memcpy(NEW(struct request), request, sizeof(*request));
	FOR_EACH (step, history->result->steps) {
		if (step->status == STATUS_TIMEOUT && request->timeout > MIN_HURRIED_TIMEOUT) {
			hurried->timeout = request->timeout / 4 > MIN_HURRIED_TIMEOUT
						   ? request->timeout / 4
						   : MIN_HURRIED_TIMEOUT;
		}
	}
	struct bench bench = {
		.trials = &history->trials, .request = hurried, .host = history->result->host};
	for (int round = 0; round < MAX_ROUNDS; round++) {
		bench.base = change_merge(base, history_change(history));
		bench.before = machine_join(history_last_result(history), request);
		struct run *best =
			find_best(&bench, variables_mention(base->env, "LD_LIBRARY_PATH"));
		if (!best) {
			return;
		}
		survey_deepen(best->survey);
		pool_run();
		best->trial->result = survey_exam(best->survey);
		record_map_texts(result_type(), best->trial->result, fix_files_unstage,
				 (void *)bench.host);
	}
}
