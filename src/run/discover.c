/* The first phase of a survey: load each loader, list its devices and ask who they are. */
#include <string.h>

#include "host/host.h"
#include "report/knowledge.h"
#include "run/plan.h"
#include "util/clock.h"

/* A listing that has used this share of its time may be hung, so the drivers start alone beside it.
 */
#define DOUBT_SHARE 4
/* How long the loader is given when a manifest is known to stall it. */
#define STALL_MS 1000

static struct seat *add_seat(struct survey *survey, struct scope *scope, const char *subject)
{
	struct seat *seat = NEW(struct seat);
	seat->scope = scope;
	seat->task = plan_task(TASK_RENDER, scope->api, subject);
	PUSH(survey->seats, seat);
	return seat;
}

/* These are quick and need nothing from each other, so one that hangs need not hold up the rest. */
static void ask(struct survey *survey, struct seat *seat, enum task_kind kind,
		errand_callback *callback)
{
	enum group group = kind == TASK_EGL_CUDA ? GROUP_CUDA : (enum group)seat->scope->api;
	plan_submit(survey, group, seat->scope->lane, plan_seat_task(seat, kind), callback, seat)
		->job.movable = true;
}

struct seat *plan_add_display(struct survey *survey, struct scope *scope, enum display_kind kind,
			      int slot)
{
	struct device *display = RECORD_NEW(device);
	display->kind = kind;
	display->index = kind == DISPLAY_DEVICE ? (int)survey->result->devices[API_EGL].len : -1;
	display->library = scope->driver ? scope->driver->library->name : "";
	PUSH(survey->result->devices[API_EGL], display);
	struct seat *seat = add_seat(survey, scope, display_label(display));
	seat->display = display;
	seat->task.display = kind;
	seat->task.egl = slot;
	seat->task.gl_version = survey->request->gl_version;
	return seat;
}

static void on_display(struct errand *errand)
{
	struct device *display = ((struct seat *)errand->target)->display;
	struct device *found = errand->job.answer->display;
	if (found) {
		found->index = display->index;
		found->library = display->library;
		*display = *found;
	}
	display->query_failure = errand->job.outcome->failure;
}

static void on_processor(struct errand *errand)
{
	struct device *processor = ((struct seat *)errand->target)->processor;
	struct device *found = errand->job.answer->processor;
	if (found) {
		found->platform = processor->platform;
		found->index = processor->index;
		*processor = *found;
	}
	if (errand->job.outcome->failure) {
		processor->outcome = errand->job.outcome;
	}
}

static int within_limit(int count)
{
	return count > 0 && count <= MAX_DEVICES ? count : 0;
}

static void on_platform(struct errand *errand)
{
	struct seat *seat = errand->target;
	struct platform *platform = seat->platform;
	struct platform *found = errand->job.answer->platform;
	if (found) {
		found->index = platform->index;
		found->library = text_or(found->library, platform->library);
		*platform = *found;
	}
	platform->failure = errand->job.outcome->failure;
	seat->task.platform_name = platform->name;
	seat->task.path = platform->library;
	for (int i = 0; i < within_limit(platform->device_count); i++) {
		struct device *processor = RECORD_NEW(device);
		processor->platform = platform->index;
		processor->index = i;
		processor->gpu = true;
		PUSH(errand->survey->result->devices[API_OPENCL], processor);
		struct seat *device = add_seat(errand->survey, seat->scope, "");
		device->task = seat->task;
		device->task.subject = processor_label(processor);
		device->task.device = i;
		device->processor = processor;
		ask(errand->survey, device, TASK_CL_IDENTIFY, on_processor);
	}
}

static void add_devices(struct survey *survey, struct scope *scope)
{
	for (int i = 0; i < within_limit(scope->count); i++) {
		if (scope->api == API_EGL) {
			ask(survey, plan_add_display(survey, scope, DISPLAY_DEVICE, i),
			    TASK_EGL_IDENTIFY, on_display);
			continue;
		}
		struct platform *platform = RECORD_NEW(platform);
		platform->index = (int)survey->result->platforms.len;
		platform->library = scope->driver ? scope->driver->library->name : "";
		PUSH(survey->result->platforms, platform);
		struct seat *seat = add_seat(survey, scope, text_format("cl:%d", platform->index));
		seat->platform = platform;
		seat->task.platform = i;
		ask(survey, seat, TASK_CL_PLATFORM, on_platform);
	}
}

static struct scope *add_scope(struct survey *survey, enum api_id api, struct driver *driver)
{
	struct scope *scope = NEW(struct scope);
	*scope = (struct scope){.api = api, .driver = driver, .change = RECORD_NEW(change)};
	struct variables *env = &scope->change->env;
	if (driver && api == API_EGL) {
		*env = variables_with(*env, "__EGL_VENDOR_LIBRARY_FILENAMES", driver->manifest);
	} else if (driver) {
		/* Each loader obeys one of the two, and finds nothing by the other. */
		*env = variables_with(*env, "OCL_ICD_VENDORS", driver->library->name);
		*env = variables_with(*env, "OCL_ICD_FILENAMES", driver->library->name);
	}
	scope->lane = plan_lane(survey, scope->change);
	PUSH(survey->scopes, scope);
	return scope;
}

static void on_library(struct errand *errand)
{
	struct library **library = errand->target;
	*library = errand->job.answer->library ? errand->job.answer->library : *library;
}

static struct errand *open_library(struct survey *survey, const struct scope *scope,
				   struct library **library)
{
	struct task task = plan_task(TASK_LIBRARY, scope->api, (*library)->name);
	task.path = (*library)->name;
	task.binds_now = result_loader(survey->result, scope->api)->kind == LOADER_KHRONOS;
	return plan_submit(survey, GROUP_OTHER, scope->lane, task, on_library, (void *)library);
}

static void open_unversioned(struct survey *survey, const struct scope *scope)
{
	struct loader *loader = survey->result->loaders[API_EGL];
	loader->unversioned = RECORD_NEW(library);
	loader->unversioned->name = "libEGL.so";
	open_library(survey, scope, &loader->unversioned)->job.task->shallow = true;
}

static bool is_alone_listing(const struct errand *errand, enum api_id api)
{
	enum task_kind kind = errand->job.task->kind;
	return (kind == TASK_EGL_LIST || kind == TASK_CL_LIST) &&
	       errand->group == (enum group)api && ((const struct scope *)errand->target)->driver;
}

/* When the drivers cannot load together, each that works alone is judged in a scope of its own. */
static void adopt_survivors(struct survey *survey, enum api_id api)
{
	bool ready = loader_is_split(result_loader(survey->result, api));
	FOR_EACH (errand, survey->errands) {
		ready = ready && (errand->job.finished || !is_alone_listing(errand, api));
	}
	struct texts adopted = {0};
	FOR_EACH (scope, survey->scopes) {
		if (!ready || scope->api != api || !scope->driver ||
		    step_is_fatal(scope->driver->alone->failure)) {
			continue;
		}
		open_library(survey, scope, &scope->driver->library);
		if (!texts_has(adopted, scope->driver->library->name)) {
			PUSH(adopted, scope->driver->library->name);
			add_devices(survey, scope);
		}
	}
}

static void on_alone(struct errand *errand)
{
	struct scope *scope = errand->target;
	scope->driver->alone = errand->job.outcome;
	scope->driver->count = scope->count = errand->job.answer->count;
	if (errand->group != GROUP_OTHER) {
		adopt_survivors(errand->survey, scope->api);
	}
}

static struct task listing_task(enum api_id api, const char *subject)
{
	return plan_task(api == API_EGL ? TASK_EGL_LIST : TASK_CL_LIST, api, subject);
}

struct errand *plan_alone(struct survey *survey, enum api_id api, struct driver *driver,
			  enum group group)
{
	struct scope *scope = add_scope(survey, api, driver);
	struct task task = listing_task(api, driver->library->name);
	task.thorough = true;
	return plan_submit(survey, group, scope->lane, task, on_alone, scope);
}

static void on_listed(struct errand *errand)
{
	struct survey *survey = errand->survey;
	struct scope *scope = errand->target;
	struct loader *loader = result_loader(survey->result, scope->api);
	loader->listing = errand->job.outcome;
	loader->extensions = errand->job.answer->extensions;
	FOR_EACH (other, survey->errands) {
		if (is_alone_listing(other, scope->api) && loader_is_split(loader)) {
			other->job.not_before_ms = 0;
		} else if (is_alone_listing(other, scope->api)) {
			plan_cancel(other);
			lane_release(other->job.lane);
		}
	}
	if (loader_is_split(loader)) {
		adopt_survivors(survey, scope->api);
		return;
	}
	scope->count = errand->job.answer->count;
	add_devices(survey, scope);
	/* The loaders drop a library that does not load without a word, so dlopen is asked. */
	FOR_EACH (driver, loader->drivers) {
		if (!driver->flaw) {
			open_library(survey, scope, &driver->library);
		}
	}
	if (scope->api == API_EGL) {
		open_unversioned(survey, scope);
	}
}

static struct errand *find_listing(const struct survey *survey, const struct scope *scope)
{
	FOR_EACH (errand, survey->errands) {
		if (errand->callback == on_listed && errand->target == scope) {
			return errand;
		}
	}
	return NULL;
}

static void on_loaded(struct errand *errand)
{
	struct survey *survey = errand->survey;
	struct scope *scope = errand->target;
	struct loader *loader = result_loader(survey->result, scope->api);
	struct errand *listing = find_listing(survey, scope);
	const struct step *failure = errand->job.outcome->failure;
	loader->library =
		errand->job.answer->library ? errand->job.answer->library : loader->library;
	loader->library->name = api_loader(scope->api);
	if (failure) {
		loader->listing = errand->job.outcome;
		loader->library->error = text_or(failure->message, step_describe(failure));
		plan_cancel(listing);
		return;
	}
	loader_read(loader, scope->api, survey->result->host);
	FOR_EACH (driver, loader->drivers) {
		if (driver->flaw == FLAW_STALLS && listing->job.timeout_ms > STALL_MS) {
			listing->job.timeout_ms = STALL_MS;
		} else if (!driver->flaw) {
			struct errand *alone =
				plan_alone(survey, scope->api, driver, (enum group)scope->api);
			alone->job.not_before_ms = clock_ms() + alone->job.timeout_ms / DOUBT_SHARE;
		}
	}
}

void plan_discover(struct survey *survey, enum api_id api)
{
	struct scope *scope = add_scope(survey, api, NULL);
	if (survey->purpose == PURPOSE_UNVERSIONED) {
		open_unversioned(survey, scope);
		return;
	}
	const char *subject = api_loader(api);
	struct task load = plan_task(api == API_EGL ? TASK_EGL_LOAD : TASK_CL_LOAD, api, subject);
	plan_submit(survey, (enum group)api, scope->lane, load, on_loaded, scope);
	plan_submit(survey, (enum group)api, scope->lane, listing_task(api, subject), on_listed,
		    scope);
}

/* Starting CUDA takes 100 ms, so its numbers are asked for only where something depends on them. */
static bool needs_ordinals(const struct survey *survey)
{
	bool needs =
		survey->purpose == PURPOSE_DEVICES || text_starts(survey->request->device, "cuda:");
	size_t nvidia_cards = 0;
	FOR_EACH (card, survey->result->host->cards) {
		nvidia_cards += card->vendor_id == VENDOR_NVIDIA;
	}
	FOR_EACH (name, text_split("CUDA_VISIBLE_DEVICES " EGL_INDEX_VARIABLES, " ")) {
		needs = needs || variables_get(survey->result->host->variables, name);
	}
	return survey->purpose != PURPOSE_UNVERSIONED &&
	       (needs ||
		(survey->request->full && survey->purpose == PURPOSE_CHECK && nvidia_cards > 1));
}

static void on_cuda(struct errand *errand)
{
	errand->survey->result->cuda_devices = errand->job.answer->cuda_devices;
}

static void list_cuda(struct survey *survey)
{
	struct lane *lane = plan_lane(survey, NULL);
	plan_submit(survey, GROUP_CUDA, lane, plan_task(TASK_CUDA_LIST, API_OPENCL, "libcuda.so.1"),
		    on_cuda, NULL);
	lane_release(lane);
}

void plan_cuda(struct survey *survey)
{
	if (needs_ordinals(survey)) {
		list_cuda(survey);
	}
}

static void on_ordinal(struct errand *errand)
{
	const struct device *found = errand->job.answer->display;
	((struct seat *)errand->target)->display->cuda = found ? found->cuda : -1;
}

void plan_ordinals(struct survey *survey)
{
	if (survey->ordinals_asked) {
		return;
	}
	survey->ordinals_asked = true;
	bool listed = needs_ordinals(survey);
	FOR_EACH (seat, survey->seats) {
		const struct device *display = seat->display;
		if (!display || !text_has_word(display->extensions, "EGL_NV_device_cuda")) {
			continue;
		}
		/* For an old driver's device, the ordinal is the only way to a UUID and an address.
		 */
		bool anonymous = !*display->uuid && !*display->pci;
		if (anonymous && !listed) {
			list_cuda(survey);
			listed = true;
		}
		if (anonymous || needs_ordinals(survey)) {
			ask(survey, seat, TASK_EGL_CUDA, on_ordinal);
		}
	}
}
