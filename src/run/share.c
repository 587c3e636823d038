/* The third phase of a check: pair GL with OpenCL, try to share, and then look for another route.
 */
#include "run/plan.h"

#define CL_INVALID_OPERATION (-59)

static const struct {
	enum route route;
	enum variant variant;
} route_order[] = {
	{ROUTE_GL_SHARING, VARIANT_PLAIN}, {ROUTE_OPAQUE_FD, VARIANT_PLAIN},
	{ROUTE_OPAQUE_FD, VARIANT_VULKAN}, {ROUTE_DMA_BUF, VARIANT_PLAIN},
	{ROUTE_EGL_IMAGE, VARIANT_PLAIN},  {ROUTE_GLX, VARIANT_PLAIN},
	{ROUTE_CUDA_GL, VARIANT_PLAIN},    {ROUTE_HOST_COPY, VARIANT_PLAIN},
};

static struct lane *fresh_lane(struct survey *survey, const struct pair *pair)
{
	struct lane *lane =
		plan_lane(survey, change_merge(pair->gl->scope->change, pair->cl->scope->change));
	lane_release(lane);
	return lane;
}

/* Carries on in the worker of one of the two devices, if the other can be reached from it. */
static struct lane *warm_lane(struct survey *survey, const struct pair *pair, struct seat *seat)
{
	const struct seat *other = seat == pair->gl ? pair->cl : pair->gl;
	return other->scope->driver ? fresh_lane(survey, pair) : plan_seat_lane(survey, seat);
}

static void attempt(struct survey *survey, struct pair *pair, struct lane *lane, enum route route,
		    enum variant variant, errand_callback *callback)
{
	struct task task = plan_seat_task(pair->cl, TASK_ROUTE);
	enum gl_flavor flavor = display_drawn(pair->gl->display)->flavor;
	task.display = pair->gl->task.display;
	task.egl = pair->gl->task.egl;
	task.gl_version = pair->gl->task.gl_version;
	task.flavor =
		(flavor == FLAVOR_GL) == (variant != VARIANT_OTHER_API) ? FLAVOR_GL : FLAVOR_GLES;
	task.route = route;
	task.variant = variant;
	task.uuid = pair->row->gpu->uuid;
	task.pci = pair->row->gpu->pci;
	task.shallow = variant == VARIANT_NO_DISPLAY || variant == VARIANT_FALSE_CONTEXT;
	task.timed = survey->purpose == PURPOSE_ROUTES && pair->routed;
	task.subject = text_format("%s + %s", pair->gl->task.subject, pair->cl->task.subject);
	task.subject =
		text_append(task.subject, " ", route == ROUTE_GL_SHARING ? "" : route_names[route]);
	task.subject = text_append(task.subject, " ",
				   variant == VARIANT_PLAIN ? "" : variant_names[variant]);
	plan_submit(survey, GROUP_SHARE, lane, task, callback, pair);
}

static const struct attempt *keep(struct errand *errand)
{
	const struct pair *pair = errand->target;
	const struct task *task = errand->job.task;
	struct attempt *tried =
		errand->job.answer->attempt ? errand->job.answer->attempt : RECORD_NEW(attempt);
	tried->outcome = *tried->unavailable ? RECORD_NEW(outcome) : errand->job.outcome;
	tried->route = task->route;
	tried->variant = task->variant;
	tried->flavor = task->flavor;
	tried->egl = pair->gl->display->index;
	tried->platform = pair->cl->processor->platform;
	tried->device = pair->cl->processor->index;
	PUSH(errand->survey->result->attempts, tried);
	return tried;
}

static void on_variant(struct errand *errand)
{
	struct pair *pair = errand->target;
	const struct attempt *tried = keep(errand);
	if (!pair->winner && passed(tried->outcome) && tried->route == ROUTE_GL_SHARING &&
	    !attempt_is_control(tried)) {
		pair->winner = tried;
	}
}

static void try_variants(struct survey *survey, struct pair *pair, const struct step *failure)
{
	const struct request *request = survey->request;
	bool refused = failure->stage == STAGE_CL_GL_CONTEXT;
	bool listed = text_has_word(pair->cl->processor->extensions, "cl_khr_gl_sharing");
	bool is_gl = display_drawn(pair->gl->display)->flavor == FLAVOR_GL;
	const bool tried[] = {
		[VARIANT_OTHER_API] = (refused || listed) && request->flavor == FLAVOR_ANY &&
				      !request->gl_version,
		[VARIANT_CORE] = refused && is_gl,
		[VARIANT_PBUFFER] = refused,
		[VARIANT_NO_CONFIG] = refused,
		[VARIANT_NOT_CURRENT] = refused,
		[VARIANT_NO_DISPLAY] = refused && failure->code == CL_INVALID_OPERATION && !listed,
		[VARIANT_FALSE_CONTEXT] = refused && failure->code == CL_INVALID_OPERATION,
	};
	for (enum variant variant = 0; variant < COUNT(tried); variant++) {
		if (tried[variant]) {
			attempt(survey, pair, pair->lane, ROUTE_GL_SHARING, variant, on_variant);
		}
	}
	if (refused && survey->purpose == PURPOSE_CHECK &&
	    *variables_text(survey->result->host->variables, "DISPLAY")) {
		attempt(survey, pair, fresh_lane(survey, pair), ROUTE_GLX, VARIANT_PLAIN,
			on_variant);
	}
}

static void on_shared(struct errand *errand)
{
	struct survey *survey = errand->survey;
	struct pair *pair = errand->target;
	const struct step *failure = errand->job.outcome->failure;
	on_variant(errand);
	pair->needs_route = pair->matched && (failure || survey->purpose == PURPOSE_ROUTES);
	if (failure && pair->matched && !step_is_fatal(failure) &&
	    failure->stage >= STAGE_CL_GL_CONTEXT) {
		try_variants(survey, pair, failure);
	} else if (!failure && pair == survey->pairs.at[0] && survey->request->full &&
		   survey->purpose == PURPOSE_CHECK) {
		attempt(survey, pair, fresh_lane(survey, pair), ROUTE_GL_SHARING,
			VARIANT_LOCAL_SYMBOLS, on_variant);
	}
	lane_release(pair->lane);
	plan_routes(survey);
}

static void add_pair(struct survey *survey, const struct machine *machine, struct seat *gl,
		     struct seat *cl)
{
	const struct row *gl_row = machine_display_row(machine, gl->display);
	const struct row *cl_row = machine_processor_row(machine, cl->processor);
	const struct attempt ends = {.egl = gl->display->index,
				     .platform = cl->processor->platform,
				     .device = cl->processor->index};
	struct pair *pair = NEW(struct pair);
	*pair = (struct pair){.gl = gl, .cl = cl, .row = *gl_row->gpu->uuid ? gl_row : cl_row};
	pair->matched = attempt_relation(machine, &ends) != RELATION_DIFFERENT;
	PUSH(survey->pairs, pair);
	if (!(survey->wanted & CAPS_SHARING)) {
		pair->needs_route = survey->pairs.len == 1;
		return;
	}
	struct step *step = RECORD_NEW(step);
	step->stage = STAGE_CL_GL_MATCH;
	step->subject = text_format("%s + %s", gl->task.subject, cl->task.subject);
	step->call = "compare";
	step->status = pair->matched ? STATUS_PASS : STATUS_FAIL;
	step->message = !pair->matched && gl_row == cl_row ? "GL runs in software"
							   : row_relation_reason(gl_row, cl_row);
	PUSH(survey->own_steps, step);
	pair->lane = warm_lane(survey, pair, gl);
	attempt(survey, pair, pair->lane, ROUTE_GL_SHARING, VARIANT_PLAIN, on_shared);
}

/* Pairs the display with each OpenCL device that is related to it in this way. Returns how many. */
static size_t add_pairs(struct survey *survey, const struct machine *machine, struct seat *gl,
			enum relation relation)
{
	size_t count = 0;
	FOR_EACH (cl, survey->seats) {
		if (!cl->processor || !cl->started ||
		    (cl->processor->outcome->failure && !*cl->processor->version)) {
			continue;
		}
		const struct attempt ends = {.egl = gl->display->index,
					     .platform = cl->processor->platform,
					     .device = cl->processor->index};
		/* One mismatched pair shows the error that a program gets; a GPU tells more than a
		 * CPU. */
		bool enough = relation == RELATION_DIFFERENT &&
			      (count || (processor_is_software(cl->processor) &&
					 machine_count(machine, CAP_COMPUTE)));
		if (attempt_relation(machine, &ends) == relation && !enough) {
			add_pair(survey, machine, gl, cl);
			count++;
		}
	}
	return count;
}

void plan_pairs(struct survey *survey, const struct machine *machine)
{
	if (survey->pairs_started) {
		return;
	}
	survey->pairs_started = true;
	struct seat *first = NULL;
	FOR_EACH (seat, survey->seats) {
		const struct row *row =
			seat->display ? machine_display_row(machine, seat->display) : NULL;
		if (!row || !display_drawn(seat->display)) {
			continue;
		}
		first = first ? first : seat;
		bool decides = display_is_software(seat->display)
				       ? !machine->counted.len
				       : row->gpu->allocated || row->counted;
		if (decides &&
		    (!add_pairs(survey, machine, seat, RELATION_SAME) || !machine->counted.len)) {
			add_pairs(survey, machine, seat, RELATION_UNKNOWN);
		}
	}
	if (first && !survey->pairs.len) {
		add_pairs(survey, machine, first, RELATION_DIFFERENT);
	}
}

static bool route_is_due(const struct survey *survey, const struct pair *pair, enum route route)
{
	if (survey->purpose == PURPOSE_ROUTES) {
		return route != ROUTE_GL_SHARING || pair->winner;
	}
	if (route == ROUTE_HOST_COPY) {
		return survey->request->full || !(survey->wanted & CAPS_SHARING);
	}
	return route != ROUTE_GL_SHARING && route_is_zero_copy(route) &&
	       (survey->wanted & CAP(CAP_ZERO_COPY));
}

static void next_route(struct survey *survey, struct pair *pair);

static void on_routed(struct errand *errand)
{
	const struct attempt *tried = keep(errand);
	if (errand->survey->purpose == PURPOSE_ROUTES || !passed(tried->outcome)) {
		next_route(errand->survey, errand->target);
	}
}

static void next_route(struct survey *survey, struct pair *pair)
{
	while (pair->next_route < COUNT(route_order)) {
		enum route route = route_order[pair->next_route].route;
		enum variant variant = route_order[pair->next_route++].variant;
		if (route_is_due(survey, pair, route)) {
			/* A timed route gets a worker that no other route has touched. */
			bool timed = survey->purpose == PURPOSE_ROUTES;
			/* Where no sharing was tried, OpenCL has yet to be loaded beside GL. */
			struct seat *home = survey->wanted & CAPS_SHARING ? pair->cl : pair->gl;
			attempt(survey, pair,
				timed ? fresh_lane(survey, pair) : warm_lane(survey, pair, home),
				route, route == ROUTE_GL_SHARING ? pair->winner->variant : variant,
				on_routed);
			return;
		}
	}
}

void plan_routes(struct survey *survey)
{
	FOR_EACH (pair, survey->pairs) {
		/* Timings are taken one at a time, with nothing else running. */
		bool must_wait = survey->purpose == PURPOSE_ROUTES &&
				 (survey->pending[GROUP_SHARE] || survey->pending[GROUP_COMPUTE]);
		if (pair->needs_route && !pair->routed && !must_wait &&
		    passed(pair->cl->processor->outcome)) {
			pair->routed = true;
			next_route(survey, pair);
		}
	}
}
