#include "diagnose/diagnose.h"

#include "diagnose/cures.h"
#include "diagnose/tree.h"
#include "report/knowledge.h"

static void attach_side_trial(const struct report *report, struct cause *cause,
			      const struct trial *trial)
{
	enum remedy_kind kind = trial->remedies.len ? trial->remedies.at[0]->kind : REMEDY_REGISTER;
	bool is_display = cause->kind >= FINDING_DEFAULT_DISPLAY_FAILS &&
			  cause->kind <= FINDING_DEFAULT_DISPLAY_OTHER_GPU;
	bool fits = is_display ? kind == REMEDY_DEFAULT_DISPLAY
			       : cause->kind == FINDING_UNVERSIONED_LIBRARY_MISSING &&
					 kind == REMEDY_LINK_UNVERSIONED;
	struct fix *fix = cause->finding->fix;
	if (fits && trial->capabilities.of[CAP_RENDER] == STATUS_PASS && !fix->verified) {
		const char *lasting = is_display ? "" : texts_join(fix->commands, "; ");
		fix_with_change(
			fix, change_merge(history_change(report->history), trial_change(trial)),
			is_display ? "Open an EGL device instead, or steer the default display:"
				   : "Make the link, for yourself.",
			true);
		texts_add(&fix->commands,
			  *lasting ? text_format("# or for good: %s", lasting) : "");
	}
}

static void add_conda_warning(const struct report *report, struct story *story)
{
	struct story conda = cures_tell(report->conda, report->request);
	unsigned lost = conda.first->failed & ~story->last->failed;
	const char *prefix =
		variables_text(report->history->result->host->variables, "CONDA_PREFIX");
	if (!lost) {
		return;
	}
	struct cause *warning =
		cause_new(FINDING_CONDA_ENV_BREAKS, API_EGL, prefix,
			  text_format("Programs in the conda environment %s will fail %s.", prefix,
				      caps_join(lost, ", ")));
	FOR_EACH (cause, conda.causes) {
		if (cause->finding->blocks & lost) {
			warning->finding->summary = text_append(warning->finding->summary, " ",
								cause->finding->summary);
		}
	}
	add_evidence(warning->finding, "they load %s",
		     texts_join(report->history->result->host->conda_libraries, ", "));
	if (!(conda.last->failed & lost)) {
		fix_with_change(warning->finding->fix,
				change_merge(history_change(report->history),
					     history_change(report->conda)),
				"Run them with this:", true);
	}
	PUSH(story->causes, warning);
}

static bool comes_before(const struct cause *a, const struct cause *b)
{
	if (a->finding->severity != b->finding->severity) {
		return a->finding->severity < b->finding->severity;
	}
	return a->round != b->round ? a->round < b->round : a->kind < b->kind;
}

static struct finding_list in_order(struct cause_list causes)
{
	struct finding_list findings = {0};
	for (size_t i = 1; i < causes.len; i++) {
		struct cause *cause = causes.at[i];
		size_t at = i;
		for (; at > 0 && comes_before(cause, causes.at[at - 1]); at--) {
			causes.at[at] = causes.at[at - 1];
		}
		causes.at[at] = cause;
	}
	FOR_EACH (cause, causes) {
		PUSH(findings, cause->finding);
	}
	return findings;
}

void diagnose(struct report *report)
{
	const struct request *request = report->request;
	struct story story = cures_tell(report->history, request);
	const struct machine *machine = story.first->machine;
	report->capabilities = machine_verdicts(machine);
	report->ok = request->required &&
		     !(request->required & ~verdicts_with(report->capabilities, STATUS_PASS));
	if (report->conda) {
		add_conda_warning(report, &story);
	}
	FOR_EACH (cause, story.causes) {
		struct finding *finding = cause->finding;
		finding->blocks &= story.first->failed;
		finding->severity =
			finding->blocks & request->required ? SEVERITY_ERROR : finding->severity;
		FOR_EACH (trial, report->side_trials) {
			attach_side_trial(report, cause, trial);
		}
	}
	report->findings = in_order(story.causes);
	report->tree = tree_draw(story.first);
	report->gpus = (struct gpu_list){0};
	FOR_EACH (row, machine->rows) {
		PUSH(report->gpus, row->gpu);
	}
}

struct change *report_verified_change(const struct report *report)
{
	const struct change *base = history_change(report->history);
	struct change *change = history_change(report->history);
	bool indexed = *report->request->device;
	FOR_EACH (name, text_split(EGL_INDEX_VARIABLES, " ")) {
		indexed = indexed || variables_get(report->history->result->host->variables, name);
	}
	FOR_EACH (finding, report->findings) {
		/* Each fix repeats the changes that it builds on; only what it adds to them is new.
		 */
		struct change *own = RECORD_NEW(change);
		own->files = finding->fix->change->files;
		FOR_EACH (variable, finding->fix->change->env) {
			if (!variable->value ||
			    !text_is(variables_text(base->env, variable->name), variable->value)) {
				PUSH(own->env, variable);
			}
		}
		/* Putting the drivers in another order would renumber the devices under an index.
		 */
		if (finding->fix->verified &&
		    !(indexed && variables_mention(own->env, "__EGL_VENDOR_LIBRARY_FILENAMES"))) {
			change = change_merge(change, own);
		}
	}
	return change;
}
