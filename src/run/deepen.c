/* The last phase, only after a failure: gather what explains it. */
#include <errno.h>

#include "host/host.h"
#include "run/plan.h"

static void add_hints(struct texts *hints, const char *path)
{
	if (*path == '/') {
		const char *directory = path_directory(path);
		texts_add(hints, directory);
		texts_add(hints, path_directory(directory));
		texts_add(hints, text_format("%s/lib", path_directory(directory)));
	}
}

/* Looks for other files with the name that the library's error blames, also near the drivers. */
static void find_copies(const struct exam *exam, const struct stack *stack, struct library *library)
{
	struct texts hints = {0};
	add_hints(&hints, library->name);
	FOR_EACH (driver, stack->drivers) {
		add_hints(&hints, text_or(driver->library->path, driver->library->name));
		add_hints(&hints, driver->manifest);
	}
	if (*library->name) {
		library->copies = libraries_find(exam->host, library_blamed(library), hints);
	}
}

static void on_traced(struct errand *errand)
{
	struct stack *stack = errand->target;
	FOR_EACH (library, errand->job.answer->companions) {
		bool is_driver = false;
		FOR_EACH (driver, stack->drivers) {
			is_driver = is_driver || text_is(driver->library->name, library->name);
		}
		/* What the loader itself asks for is known already. */
		if (!is_driver &&
		    !text_matches(path_base(library->wanted_by), "libEGL.so* libOpenCL.so*")) {
			find_copies(errand->survey->exam, stack, library);
			PUSH(stack->companions, library);
		}
	}
}

/* Runs a failed job again while the dynamic linker reports every library that is asked for. */
static void trace(struct survey *survey, enum side side)
{
	const struct errand *chosen = NULL;
	FOR_EACH (errand, survey->errands) {
		const struct job *job = &errand->job;
		enum task_kind kind = job->task->kind;
		bool failed =
			job->outcome->status == STATUS_FAIL && job->task->display == DISPLAY_DEVICE;
		bool is_listing = (kind == TASK_EGL_LIST || kind == TASK_CL_LIST) && !chosen &&
				  !step_is_fatal(job->outcome->failure);
		bool is_better =
			failed &&
			(kind == TASK_RENDER || kind == TASK_COMPUTE || kind == TASK_CL_PLATFORM) &&
			(!chosen || chosen->job.task->kind < kind);
		if (job->task->side == side && (is_listing || is_better)) {
			chosen = errand;
		}
	}
	if (chosen && !stack_is_split(exam_stack(survey->exam, side))) {
		struct change *change = RECORD_NEW(change);
		change->env = variables_with(variables_with(change->env, "LD_DEBUG", "files"),
					     "LD_DEBUG_OUTPUT", NULL);
		struct task task = *chosen->job.task;
		task.traced = true;
		plan_submit(survey, GROUP_OTHER, plan_lane(survey, change), task, on_traced,
			    exam_stack(survey->exam, side));
	}
}

static void on_opened(struct errand *errand)
{
	struct node *node = errand->target;
	node->error = errand->job.outcome->failure ? ETIMEDOUT : errand->job.answer->count;
}

/* Permissions were read at the start; only opening a node shows that no driver is behind it. */
static void open_nodes(struct survey *survey)
{
	struct lane *lane = plan_lane(survey, NULL);
	FOR_EACH (node, survey->exam->host->nodes) {
		if (!node->error && node->is_device && !text_has(node->path, "/card")) {
			struct task task = plan_task(TASK_OPEN_NODE, SIDE_EGL, node->path);
			task.path = node->path;
			plan_submit(survey, GROUP_OTHER, lane, task, on_opened, node)->job.movable =
				true;
		}
	}
}

/* glvnd joins the drivers' lists in order, so their lengths tell whose a failed device is. */
static void count_each_driver(struct survey *survey)
{
	bool failed = false;
	FOR_EACH (display, survey->exam->egl_devices) {
		failed = failed || (display->kind == DISPLAY_DEVICE && display_failure(display) &&
				    !*display->library);
	}
	FOR_EACH (driver, survey->exam->egl->drivers) {
		if (failed && driver->library->has_entry && survey->exam->egl->drivers.len > 1) {
			plan_alone(survey, SIDE_EGL, driver, GROUP_OTHER);
		}
	}
}

/* An OpenCL driver that loads alone may not load beside GL. */
static void find_clashing_library(const struct survey *survey)
{
	FOR_EACH (attempt, survey->exam->attempts) {
		const struct step *failure = attempt->outcome->failure;
		const struct platform *platform = exam_platform(survey->exam, attempt->platform);
		if (failure && failure->status == STATUS_FAIL && text_is(failure->call, "dlopen") &&
		    platform) {
			struct library *library = RECORD_NEW(library);
			library->name = platform->library;
			library->wanted_by = text_format("%s, loaded after GL,", platform->library);
			library->error = failure->message;
			find_copies(survey->exam, survey->exam->opencl, library);
			PUSH(survey->exam->opencl->companions, library);
			return;
		}
	}
}

void survey_deepen(struct survey *survey)
{
	const struct exam *exam = survey->exam;
	host_note_created_nodes(exam->host);
	const struct machine *machine = machine_join(exam, survey->request);
	bool devices_fail = false;
	for (enum side side = SIDE_EGL; side <= SIDE_CL; side++) {
		struct stack *stack = exam_stack(exam, side);
		bool fails = *stack->loader->name && !machine_side_works(machine, side) &&
			     (survey->wanted & (side == SIDE_EGL ? CAPS_EGL : CAPS_CL));
		if (!fails && !machine_is_sick(machine, side)) {
			continue;
		}
		if (*stack->loader->error) {
			find_copies(exam, stack, stack->loader);
		}
		FOR_EACH (driver, stack->drivers) {
			if (fails || driver->flaw || *driver->library->error) {
				find_copies(exam, stack, driver->library);
			}
		}
		stack->strays = libraries_find_strays(exam->host, stack, side);
		if (fails && !*stack->loader->error) {
			trace(survey, side);
			devices_fail = true;
		}
	}
	if (devices_fail) {
		open_nodes(survey);
	}
	count_each_driver(survey);
	find_clashing_library(survey);
	survey_release(survey);
}
