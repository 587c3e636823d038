/* The order of a survey's phases, and the steps that it ends up with. */
#include <string.h>

#include "host/host.h"
#include "run/plan.h"

struct lane *plan_lane(struct survey *survey, const struct change *more)
{
	struct lane *lane = lane_new(more ? change_merge(survey->change, more) : survey->change);
	PUSH(survey->lanes, lane);
	return lane;
}

struct task plan_task(enum task_kind kind, enum api_id api, const char *subject)
{
	struct task task = *RECORD_NEW(task);
	task.kind = kind;
	task.api = api;
	task.subject = subject;
	return task;
}

struct task plan_seat_task(const struct seat *seat, enum task_kind kind)
{
	struct task task = seat->task;
	task.kind = kind;
	return task;
}

struct lane *plan_seat_lane(struct survey *survey, struct seat *seat)
{
	if (!seat->lane) {
		seat->lane = seat->scope->lane_taken ? plan_lane(survey, seat->scope->change)
						     : seat->scope->lane;
		seat->scope->lane_taken = true;
	}
	return seat->lane;
}

bool plan_wants_both(const struct survey *survey)
{
	return (survey->wanted & CAPS_EGL) && (survey->wanted & CAPS_CL);
}

static void advance(struct survey *survey)
{
	const int *pending = survey->pending;
	if (!pending[GROUP_FIND_EGL]) {
		plan_ordinals(survey);
	}
	/* A selector can only be resolved when every API has named its devices. */
	bool named = !pending[GROUP_FIND_EGL] && !pending[GROUP_FIND_CL] && !pending[GROUP_CUDA];
	if (*survey->request->device && !named) {
		return;
	}
	const struct machine *machine = machine_join(survey->result, survey->request);
	bool describes = survey->purpose == PURPOSE_DEVICES || survey->purpose == PURPOSE_INFO;
	for (enum api_id api = API_EGL; api <= API_OPENCL; api++) {
		if (!pending[api] && describes) {
			plan_descriptions(survey, machine, api);
		} else if (!pending[api]) {
			(api == API_EGL ? plan_renders : plan_computes)(survey, machine);
		}
	}
	if (!describes && named && !pending[GROUP_RENDER] && plan_wants_both(survey)) {
		plan_pairs(survey, machine);
		plan_routes(survey);
	}
	if (survey->on_rendered && named && !pending[GROUP_RENDER]) {
		survey->on_rendered(machine, survey->on_rendered_data);
		survey->on_rendered = NULL;
	}
}

void survey_when_rendered(struct survey *survey,
			  void (*callback)(const struct machine *machine, void *data), void *data)
{
	survey->on_rendered = callback;
	survey->on_rendered_data = data;
}

static void on_done(struct job *job)
{
	struct errand *errand = (struct errand *)job;
	if (errand->callback) {
		errand->callback(errand);
	}
	if (--errand->survey->pending[errand->group] == 0 && errand->group != GROUP_OTHER) {
		advance(errand->survey);
	}
}

struct errand *plan_submit(struct survey *survey, enum group group, struct lane *lane,
			   struct task task, errand_callback *callback, void *target)
{
	struct errand *errand = NEW(struct errand);
	*errand = (struct errand){
		.survey = survey, .group = group, .callback = callback, .target = target};
	errand->job.task = memcpy(NEW(struct task), &task, sizeof(task));
	errand->job.on_done = on_done;
	errand->job.timeout_ms = survey->request->timeout * 1000;
	survey->pending[group]++;
	PUSH(survey->errands, errand);
	lane_submit(lane, &errand->job);
	return errand;
}

void plan_cancel(struct errand *errand)
{
	if (!errand->job.finished) {
		job_cancel(&errand->job);
		errand->survey->pending[errand->group]--;
	}
	errand->job.steps.len = 0;
}

struct survey *survey_start(const struct host *host, const struct request *request,
			    const struct change *change, enum purpose purpose)
{
	struct survey *survey = NEW(struct survey);
	survey->request = request;
	survey->change = change;
	survey->purpose = purpose;
	survey->wanted = purpose >= PURPOSE_DISPLAY ? CAP(CAP_RENDER) : request_wanted(request);
	survey->result = RECORD_NEW(result);
	survey->result->host = host_with(host, change);
	/* A selector may be in the terms of an API that no wanted capability needs. */
	const char *selector = request->device;
	if ((survey->wanted & CAPS_EGL) || (*selector && !text_starts(selector, "cuda:"))) {
		plan_discover(survey, API_EGL);
	}
	if (survey->wanted & CAPS_CL) {
		plan_discover(survey, API_OPENCL);
	}
	plan_cuda(survey);
	return survey;
}

void survey_release(struct survey *survey)
{
	FOR_EACH (lane, survey->lanes) {
		lane_release(lane);
	}
}

static void add_skipped(struct result *result, const char *subject, enum stage blocker,
			enum stage first, enum stage last)
{
	for (enum stage stage = first; stage <= last; stage++) {
		struct step *step = RECORD_NEW(step);
		step->stage = stage;
		step->subject = subject;
		step->blocked_by = stage_names[blocker];
		step->message = step_describe(step);
		PUSH(result->steps, step);
	}
}

/* Adds the stages that a side never reached. Returns the stage that stopped it, or `last`. */
static enum stage add_blocked_stages(const struct survey *survey, enum api_id api, enum stage last,
				     bool *reached)
{
	struct result *result = survey->result;
	const struct step *failure = result_loader(result, api)->listing->failure;
	enum stage stopped = api == API_EGL ? STAGE_EGL_DEVICES : STAGE_CL_DEVICES;
	stopped = failure ? failure->stage : stopped;
	bool any = false;
	*reached = false;
	FOR_EACH (seat, survey->seats) {
		if (seat->scope->api != api || !(seat->display || seat->processor)) {
			continue;
		}
		failure = seat->display ? display_failure(seat->display)
					: seat->processor->outcome->failure;
		any = true;
		*reached = *reached ||
			   (seat->display ? display_drawn(seat->display) != NULL : !failure);
		if (failure) {
			add_skipped(result, seat->task.subject, failure->stage, failure->stage + 1,
				    last);
			stopped = seat->task.display == DISPLAY_DEVICE ? failure->stage : stopped;
		}
	}
	if (!any) {
		add_skipped(result, api_loader(api), stopped, stopped + 1, last);
	}
	return stopped;
}

static void add_skipped_stages(const struct survey *survey)
{
	bool egl = true;
	bool cl = true;
	enum stage blocker = STAGE_CL_GL_MATCH;
	if (survey->wanted & CAPS_CL) {
		blocker = add_blocked_stages(survey, API_OPENCL, STAGE_CL_COMPUTE, &cl);
	}
	if (survey->wanted & CAPS_EGL) {
		enum stage stopped = add_blocked_stages(survey, API_EGL, STAGE_GL_RENDER, &egl);
		blocker = egl ? blocker : stopped;
	}
	if ((survey->wanted & CAPS_SHARING) && !survey->pairs.len) {
		add_skipped(survey->result, "GL and OpenCL",
			    egl && cl ? STAGE_CL_GL_MATCH : blocker, STAGE_CL_GL_MATCH,
			    STAGE_CL_GL_SHARE);
	}
	FOR_EACH (errand, survey->errands) {
		const struct task *task = errand->job.task;
		const struct step *failure = errand->job.outcome->failure;
		if (task->kind == TASK_ROUTE && task->route == ROUTE_GL_SHARING &&
		    task->variant == VARIANT_PLAIN && failure &&
		    failure->stage < STAGE_CL_GL_SHARE) {
			add_skipped(survey->result, task->subject, failure->stage,
				    failure->stage < STAGE_CL_GL_CONTEXT ? STAGE_CL_GL_CONTEXT
									 : STAGE_CL_GL_SHARE,
				    STAGE_CL_GL_SHARE);
		}
	}
}

struct result *survey_exam(struct survey *survey)
{
	/* By kind of task, so that the order does not depend on which worker was quicker. */
	struct result *result = survey->result;
	result->steps = (struct step_list){0};
	for (enum task_kind kind = 0; kind <= TASK_ROUTE; kind++) {
		FOR_EACH (step, kind == TASK_ROUTE ? survey->own_steps : (struct step_list){0}) {
			PUSH(result->steps, step);
		}
		FOR_EACH (errand, survey->errands) {
			const struct task *task = errand->job.task;
			FOR_EACH (step, task->kind == kind && !task->ld_debug
						? errand->job.steps
						: (struct step_list){0}) {
				PUSH(result->steps, step);
			}
		}
	}
	if (survey->purpose == PURPOSE_CHECK) {
		add_skipped_stages(survey);
	}
	return result;
}
