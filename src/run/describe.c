/* The second phase of `devices` and `info`: read properties, and prove nothing. */
#include "run/plan.h"

static void on_described(struct errand *errand)
{
	struct seat *seat = errand->target;
	json_t *info = errand->job.answer->info;
	struct step *failure = errand->job.outcome->failure;
	if (seat->display) {
		seat->display->info = info;
		plan_keep_context(errand);
	} else if (seat->processor) {
		seat->processor->info = info;
		seat->processor->outcome->failure = failure;
	} else {
		seat->platform->info = info;
		seat->platform->failure =
			seat->platform->failure ? seat->platform->failure : failure;
	}
}

static void describe_display(struct survey *survey, struct seat *seat, bool software)
{
	const struct device *display = seat->display;
	struct task task =
		plan_seat_task(seat, survey->purpose == PURPOSE_INFO ? TASK_EGL_INFO : TASK_RENDER);
	task.flavor = FLAVOR_GL;
	/* Only a context tells what an unnamed device is, or whether "software" reaches a GPU. */
	bool unnamed = (!*display->uuid && !*display->pci) || !*display->name;
	if (!display->query_failure && (survey->purpose == PURPOSE_INFO || unnamed || software)) {
		plan_submit(survey, GROUP_OTHER, plan_seat_lane(survey, seat), task, on_described,
			    seat);
	}
}

void plan_descriptions(struct survey *survey, const struct machine *machine, enum api_id api)
{
	FOR_EACH (seat, survey->seats) {
		if (seat->started || seat->scope->api != api) {
			continue;
		}
		seat->started = true;
		const struct row *row = seat->display
						? machine_display_row(machine, seat->display)
						: machine_processor_row(machine, seat->processor);
		const struct step *failure =
			seat->processor ? seat->processor->outcome->failure : NULL;
		if (row && !machine_includes(machine, row)) {
			continue;
		}
		if (seat->display) {
			describe_display(survey, seat, row && row->gpu->software);
		} else if (survey->purpose == PURPOSE_INFO && !failure &&
			   !(seat->platform && step_is_fatal(seat->platform->failure))) {
			plan_submit(survey, GROUP_OTHER, seat->scope->lane,
				    plan_seat_task(seat, TASK_CL_INFO), on_described, seat)
				->job.movable = true;
		}
	}
}
