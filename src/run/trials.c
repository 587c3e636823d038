#include "run/trials.h"

#include "diagnose/remedies.h"
#include "run/fix-files.h"
#include "run/pool.h"
#include "run/survey.h"

#define MAX_ROUNDS 6
#define MAX_REMEDIES 40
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

static void start(struct bench *bench, struct remedy_list remedies, enum purpose purpose)
{
	struct run *run = NEW(struct run);
	run->trial = RECORD_NEW(trial);
	run->trial->remedies = remedies;
	const struct change *staged =
		fix_files_stage(change_merge(bench->base, trial_change(run->trial)), bench->host);
	if (staged) {
		run->survey = survey_start(bench->host, bench->request, staged, purpose);
		PUSH(bench->running, run);
		PUSH(*bench->trials, run->trial);
	}
}

static void start_one(struct bench *bench, struct remedy *remedy, enum purpose purpose)
{
	struct remedy_list one = {0};
	PUSH(one, remedy);
	start(bench, one, purpose);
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

static bool cures(const struct run *run)
{
	enum side side = run->trial->remedies.at[0]->side;
	return side == SIDE_SHARING ? run->trial->capabilities.of[CAP_INTEROP] == STATUS_PASS
				    : machine_side_works(run->machine, side);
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
	start(bench, remedies_combine(bench->before, needed), PURPOSE_CHECK);
	struct run *best = finish(bench, NULL);
	FOR_EACH (spared, best ? needed : (struct remedy_list){0}) {
		struct remedy_list fewer = {0};
		FOR_EACH (remedy, needed) {
			if (remedy != spared) {
				PUSH(fewer, remedy);
			}
		}
		if (fewer.len >= 2) {
			start(bench, remedies_combine(bench->before, fewer), PURPOSE_CHECK);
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
		start_one(bench, remedies.at[i], PURPOSE_CHECK);
		if (i % WAVE == 0 || i + 1 == remedies.len) {
			best = finish(bench, best);
		}
	}
	return best ? best : remove_together(bench, remedies);
}

void trials_mend(struct history *history, const struct request *request, const struct change *base)
{
	struct bench bench = {
		.trials = &history->trials, .request = request, .host = history->exam->host};
	for (int round = 0; round < MAX_ROUNDS; round++) {
		bench.base = change_merge(base, history_change(history));
		bench.before = machine_join(history_last_exam(history), request);
		struct run *best =
			find_best(&bench, variables_mention(base->env, "LD_LIBRARY_PATH"));
		if (!best) {
			return;
		}
		survey_deepen(best->survey);
		pool_run();
		best->trial->exam = survey_exam(best->survey);
		record_map_texts(&exam_type, best->trial->exam, fix_files_unstage,
				 (void *)bench.host);
	}
}

static bool display_lands_well(const struct machine *before, const struct exam *exam)
{
	const struct display *display = exam_display(exam, DISPLAY_DEFAULT, -1);
	const struct context *drawn = display ? display_drawn(display) : NULL;
	if (!drawn || !machine_count(before, CAP_GPU)) {
		return drawn;
	}
	const struct row *row = machine_landing(machine_join(exam, before->request), display);
	bool is_ours = !row;
	FOR_EACH (counted, before->counted) {
		is_ours = is_ours ||
			  (*row->gpu->uuid && text_is(row->gpu->uuid, counted->gpu->uuid)) ||
			  row_relation(row, counted) == RELATION_UNKNOWN;
	}
	return is_ours && !name_is_software(drawn->renderer);
}

void trials_for_warnings(struct report *report, bool thorough)
{
	const struct exam *exam = history_last_exam(report->history);
	struct bench bench = {
		.trials = &report->side_trials,
		.request = report->request,
		.host = report->history->exam->host,
		.base = history_change(report->history),
		.before = machine_join(exam, report->request),
	};
	if (!(request_wanted(report->request) & CAPS_EGL) ||
	    !machine_side_works(bench.before, SIDE_EGL)) {
		return;
	}
	enum landing landing = machine_default_landing(bench.before);
	bool is_steered = landing != LANDING_FAILS;
	FOR_EACH (name, text_split("EGL_PLATFORM DISPLAY WAYLAND_DISPLAY", " ")) {
		is_steered = is_steered || variables_get(exam->host->variables, name);
	}
	if (landing != LANDING_GOOD && (thorough || is_steered)) {
		FOR_EACH (remedy, remedies_for_default_display(bench.before)) {
			start_one(&bench, remedy, PURPOSE_DISPLAY);
		}
	}
	struct remedy *link = thorough ? remedy_for_unversioned(bench.before) : NULL;
	if (link) {
		start_one(&bench, link, PURPOSE_UNVERSIONED);
	}
	pool_run();
	FOR_EACH (run, bench.running) {
		const struct exam *result = survey_exam(run->survey);
		bool ok = run->trial->remedies.at[0] == link
				  ? result->egl->unversioned && *result->egl->unversioned->path
				  : display_lands_well(bench.before, result);
		run->trial->capabilities.of[CAP_RENDER] = ok ? STATUS_PASS : STATUS_FAIL;
	}
}
