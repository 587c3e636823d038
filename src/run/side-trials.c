#include "run/side-trials.h"

#include "diagnose/remedies.h"
#include "report/knowledge.h"
#include "run/fix-files.h"
#include "run/survey.h"

struct side_run {
	struct remedy *remedy;
	struct survey *survey;
};

static void start(struct side_trials *trials, struct remedy *remedy, enum purpose purpose)
{
	const struct change *staged =
		remedy ? fix_files_stage(change_merge(trials->base, remedy->change), trials->host)
		       : NULL;
	if (staged) {
		struct side_run *run = NEW(struct side_run);
		*run = (struct side_run){remedy, survey_start(trials->host, trials->before->request,
							      staged, purpose)};
		survey_release(run->survey);
		PUSH(trials->runs, run);
	}
}

void side_trials_start(const struct machine *machine, void *data)
{
	struct side_trials *trials = data;
	trials->before = machine;
	if (!(request_wanted(machine->request) & CAPS_EGL) ||
	    !machine_side_works(machine, API_EGL)) {
		return;
	}
	enum landing landing = machine_default_landing(machine);
	bool is_steered = landing != LANDING_FAILS;
	FOR_EACH (name, text_split(DISPLAY_VARIABLES, " ")) {
		is_steered = is_steered || variables_get(machine->result->host->variables, name);
	}
	if (landing != LANDING_GOOD && (trials->thorough || is_steered)) {
		FOR_EACH (remedy, remedies_for_default_display(machine)) {
			start(trials, remedy, PURPOSE_DISPLAY);
		}
	}
	if (trials->thorough) {
		start(trials, remedy_for_unversioned(machine), PURPOSE_UNVERSIONED);
	}
}

static bool display_lands_well(const struct machine *before, const struct result *result)
{
	const struct device *display = result_display(result, DISPLAY_DEFAULT, -1);
	const struct context *drawn = display ? display_drawn(display) : NULL;
	if (!drawn || !machine_count(before, CAP_GPU)) {
		return drawn;
	}
	const struct row *row = machine_landing(machine_join(result, before->request), display);
	bool is_ours = !row;
	FOR_EACH (counted, row ? before->counted : (struct row_list){0}) {
		is_ours = is_ours || gpus_are_same(row->gpu, counted->gpu) ||
			  row_relation(row, counted) == RELATION_UNKNOWN;
	}
	return is_ours && !name_is_software(drawn->renderer);
}

struct trial_list side_trials_finish(const struct side_trials *trials)
{
	struct trial_list results = {0};
	FOR_EACH (run, trials->runs) {
		const struct result *result = survey_exam(run->survey);
		const struct library *unversioned = result->loaders[API_EGL]->unversioned;
		bool ok = run->remedy->kind == REMEDY_LINK_UNVERSIONED
				  ? unversioned && *unversioned->path
				  : display_lands_well(trials->before, result);
		struct trial *trial = RECORD_NEW(trial);
		trial->capabilities.of[CAP_RENDER] = ok ? STATUS_PASS : STATUS_FAIL;
		PUSH(trial->remedies, run->remedy);
		PUSH(results, trial);
	}
	return results;
}
