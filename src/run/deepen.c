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
static void find_copies(const struct result *result, const struct loader *loader,
			struct library *library)
{
	struct texts hints = {0};
	add_hints(&hints, library->name);
	FOR_EACH (driver, loader->drivers) {
		add_hints(&hints, text_or(driver->library->path, driver->library->name));
		add_hints(&hints, driver->manifest);
	}
	if (*library->name) {
		library->files = libraries_find(result->host, library_blamed(library), hints);
	}
}

static void on_traced(struct errand *errand)
{
	struct loader *loader = errand->target;
	FOR_EACH (library, errand->job.answer->dependencies) {
		bool is_driver = false;
		FOR_EACH (driver, loader->drivers) {
			is_driver = is_driver || text_is(driver->library->name, library->name);
		}
		/* What the loader itself asks for is known already. */
		if (!is_driver &&
		    !text_matches(path_base(library->wanted_by), "libEGL.so* libOpenCL.so*")) {
			find_copies(errand->survey->result, loader, library);
			PUSH(loader->dependencies, library);
		}
	}
}

/* Runs a failed job again while the dynamic linker reports every library that is asked for. */
static void trace(struct survey *survey, enum api_id api)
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
		if (job->task->api == api && (is_listing || is_better)) {
			chosen = errand;
		}
	}
	if (chosen && !loader_is_split(result_loader(survey->result, api))) {
		struct change *change = RECORD_NEW(change);
		change->env = variables_with(variables_with(change->env, "LD_DEBUG", "files"),
					     "LD_DEBUG_OUTPUT", NULL);
		struct task task = *chosen->job.task;
		task.ld_debug = true;
		plan_submit(survey, GROUP_OTHER, plan_lane(survey, change), task, on_traced,
			    result_loader(survey->result, api));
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
	FOR_EACH (node, survey->result->host->nodes) {
		if (!node->error && node->is_device && !text_has(node->path, "/card")) {
			struct task task = plan_task(TASK_OPEN_NODE, API_EGL, node->path);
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
	FOR_EACH (display, survey->result->devices[API_EGL]) {
		failed = failed || (display->kind == DISPLAY_DEVICE && display_failure(display) &&
				    !*display->library);
	}
	FOR_EACH (driver, survey->result->loaders[API_EGL]->drivers) {
		if (failed && driver->library->has_entry &&
		    survey->result->loaders[API_EGL]->drivers.len > 1) {
			plan_alone(survey, API_EGL, driver, GROUP_OTHER);
		}
	}
}

/* An OpenCL driver that loads alone may not load beside GL. */
static void find_clashing_library(const struct survey *survey)
{
	FOR_EACH (attempt, survey->result->attempts) {
		const struct step *failure = attempt->outcome->failure;
		const struct platform *platform =
			result_platform(survey->result, attempt->platform);
		if (failure && failure->status == STATUS_FAIL && text_is(failure->call, "dlopen") &&
		    platform) {
			struct library *library = RECORD_NEW(library);
			library->name = platform->library;
			library->wanted_by = text_format("%s, loaded after GL,", platform->library);
			library->error = failure->message;
			find_copies(survey->result, survey->result->loaders[API_OPENCL], library);
			PUSH(survey->result->loaders[API_OPENCL]->dependencies, library);
			return;
		}
	}
}

void survey_deepen(struct survey *survey)
{
	const struct result *result = survey->result;
	host_note_created_nodes(result->host);
	const struct machine *machine = machine_join(result, survey->request);
	bool devices_fail = false;
	for (enum api_id api = API_EGL; api <= API_OPENCL; api++) {
		struct loader *loader = result_loader(result, api);
		bool fails = *loader->library->name && !machine_side_works(machine, api) &&
			     (survey->wanted & (api == API_EGL ? CAPS_EGL : CAPS_CL));
		if (!fails && !machine_is_sick(machine, api)) {
			continue;
		}
		if (*loader->library->error) {
			find_copies(result, loader, loader->library);
		}
		FOR_EACH (driver, loader->drivers) {
			if (fails || driver->flaw || *driver->library->error) {
				find_copies(result, loader, driver->library);
			}
		}
		loader->unregistered = libraries_find_strays(result->host, loader, api);
		if (fails && !*loader->library->error) {
			trace(survey, api);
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
