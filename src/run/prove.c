/* The second phase of a check: draw on each display, and run a kernel on each OpenCL device. */
#include "host/host.h"
#include "run/plan.h"

/* With --require, a software device is probed only if the GPUs do not settle the matter. */
static bool wants_software(const struct survey *survey, const struct machine *machine,
			   enum api_id api)
{
	bool wanted = survey->request->full || !machine->counted.len;
	FOR_EACH (counted, machine->counted) {
		const struct row *row = counted->answers[api];
		bool hope = false;
		FOR_EACH (display, api == API_EGL ? row->displays : (struct device_list){0}) {
			hope = hope || !display_failure(display);
		}
		FOR_EACH (processor,
			  api == API_OPENCL ? row->processors : (struct device_list){0}) {
			hope = hope || !processor->outcome->failure;
		}
		wanted = wanted || !hope;
	}
	return wanted;
}

/* The seats of a side that are still to be probed, GPUs first so that one inherits the warm lane.
 */
static struct seat *next_seat(const struct survey *survey, const struct machine *machine,
			      enum api_id api)
{
	struct seat *software = NULL;
	FOR_EACH (seat, survey->seats) {
		if (seat->started || seat->scope->api != api || seat->platform) {
			continue;
		}
		const struct row *row = api == API_EGL
						? machine_display_row(machine, seat->display)
						: machine_processor_row(machine, seat->processor);
		if (!row || !machine_includes(machine, row)) {
			continue;
		}
		if (!row->gpu->software) {
			return seat;
		}
		software = software ? software : seat;
	}
	return software && wants_software(survey, machine, api) ? software : NULL;
}

void plan_keep_context(struct errand *errand)
{
	struct context *context = errand->job.answer->context;
	context = context ? context : RECORD_NEW(context);
	context->flavor = context->flavor ? context->flavor : errand->job.task->flavor;
	context->outcome = errand->job.outcome;
	PUSH(((struct seat *)errand->target)->display->contexts, context);
}

static void render(struct survey *survey, struct seat *seat, enum gl_flavor flavor);

static void on_rendered(struct errand *errand)
{
	const struct request *request = errand->survey->request;
	const struct step *failure = errand->job.outcome->failure;
	struct seat *seat = errand->target;
	plan_keep_context(errand);
	bool api_is_open = request->flavor == FLAVOR_ANY && !request->gl_version &&
			   errand->job.task->flavor == FLAVOR_GL;
	bool other_may_work =
		failure && failure->stage > STAGE_EGL_DISPLAY && failure->status != STATUS_TIMEOUT;
	if (api_is_open && (other_may_work || (!failure && errand->job.task->thorough))) {
		render(errand->survey, seat, FLAVOR_GLES);
	}
}

static void render(struct survey *survey, struct seat *seat, enum gl_flavor flavor)
{
	bool is_device = seat->display->kind == DISPLAY_DEVICE;
	struct task task = plan_seat_task(seat, TASK_RENDER);
	task.flavor = flavor;
	task.subject = text_format("%s %s", task.subject, gl_flavor_names[flavor]);
	task.thorough = is_device && survey->request->full && survey->purpose == PURPOSE_CHECK;
	task.shallow = !is_device && seat->scope->count && !survey->request->full &&
		       survey->purpose == PURPOSE_CHECK;
	struct lane *lane = is_device ? plan_seat_lane(survey, seat) : seat->scope->lane;
	seat->started = true;
	plan_submit(survey, GROUP_RENDER, lane, task, on_rendered, seat)->job.movable = !is_device;
}

/* These are what applications open, whatever the device list says. */
static void open_platform_displays(struct survey *survey, enum gl_flavor flavor)
{
	const struct loader *loader = survey->result->loaders[API_EGL];
	struct scope *scope = survey->scopes.at[0];
	if (survey->displays_started || loader_is_split(loader) || *loader->library->error) {
		return;
	}
	survey->displays_started = true;
	render(survey, plan_add_display(survey, scope, DISPLAY_DEFAULT, 0), flavor);
	if (survey->purpose == PURPOSE_CHECK && (survey->request->full || !scope->count) &&
	    text_has_word(loader->extensions, "EGL_MESA_platform_surfaceless")) {
		render(survey, plan_add_display(survey, scope, DISPLAY_SURFACELESS, 0), flavor);
	}
}

void plan_renders(struct survey *survey, const struct machine *machine)
{
	enum gl_flavor flavor = survey->request->flavor == FLAVOR_GLES ? FLAVOR_GLES : FLAVOR_GL;
	if (!(survey->wanted & CAPS_EGL) || survey->purpose == PURPOSE_UNVERSIONED) {
		return;
	}
	for (struct seat *seat;
	     survey->purpose != PURPOSE_DISPLAY && (seat = next_seat(survey, machine, API_EGL));) {
		seat->started = true;
		/* A device that crashes when asked its name may still work, but one that hangs
		 * would hang again. */
		if (!seat->display->query_failure ||
		    seat->display->query_failure->status != STATUS_TIMEOUT) {
			render(survey, seat, flavor);
		}
	}
	open_platform_displays(survey, flavor);
}

static void on_computed(struct errand *errand)
{
	((struct seat *)errand->target)->processor->outcome = errand->job.outcome;
}

/* NVIDIA's kernel cache would answer for a missing compiler, and the user's first new kernel fail.
 */
static bool cache_may_hide_compiler(const struct survey *survey, const struct seat *seat)
{
	const char *version = nvidia_file_version(seat->task.path);
	const char *const names[] = {"libnvidia-nvvm.so.4",
				     text_format("libnvidia-compiler.so.%s", version)};
	for (size_t i = 0; *version && i < COUNT(names); i++) {
		if (library_is_on_path(survey->result->host, names[i])) {
			return false;
		}
	}
	return *version;
}

void plan_computes(struct survey *survey, const struct machine *machine)
{
	for (struct seat *seat;
	     (survey->wanted & CAPS_CL) && (seat = next_seat(survey, machine, API_OPENCL));) {
		seat->started = true;
		if (!seat->processor->outcome->failure) {
			struct task task = plan_seat_task(seat, TASK_COMPUTE);
			task.uncached = cache_may_hide_compiler(survey, seat);
			plan_submit(survey, GROUP_COMPUTE, plan_seat_lane(survey, seat), task,
				    on_computed, seat);
		}
	}
}
