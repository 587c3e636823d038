#include "diagnose/verdict.h"

#include "report/knowledge.h"

struct device *row_renders(const struct row *row, bool in_hardware)
{
	FOR_EACH (display, row->displays) {
		const struct context *context = display_drawn(display);
		if (context && !(in_hardware && name_is_software(context->renderer))) {
			return display;
		}
	}
	return NULL;
}

const struct device *row_computes(const struct row *row)
{
	FOR_EACH (processor, row->processors) {
		if (passed(processor->outcome)) {
			return processor;
		}
	}
	return NULL;
}

enum relation attempt_relation(const struct machine *machine, const struct attempt *attempt)
{
	const struct device *display = attempt_display(machine->result, attempt);
	const struct device *processor =
		result_processor(machine->result, attempt->platform, attempt->device);
	const struct row *gl = machine_display_row(machine, display);
	const struct row *cl = machine_processor_row(machine, processor);
	if (!gl || !cl || display_is_software(display) != processor_is_software(processor)) {
		return RELATION_DIFFERENT;
	}
	return display_is_software(display) && gl != cl ? RELATION_UNKNOWN : row_relation(gl, cl);
}

struct attempt_list row_attempts(const struct machine *machine, const struct row *row)
{
	struct attempt_list attempts = {0};
	FOR_EACH (attempt, machine->result->attempts) {
		bool bears = false;
		FOR_EACH (display, row->answers[API_EGL]->displays) {
			bears = bears || display->index == attempt->egl;
		}
		FOR_EACH (processor, row->processors) {
			bears = bears || (processor->platform == attempt->platform &&
					  processor->index == attempt->device);
		}
		if (bears) {
			PUSH(attempts, attempt);
		}
	}
	return attempts;
}

const struct attempt *row_shares(const struct machine *machine, const struct row *row,
				 enum capability capability)
{
	FOR_EACH (attempt, row_attempts(machine, row)) {
		bool fits = capability == CAP_INTEROP ? attempt->route == ROUTE_GL_SHARING
						      : route_is_zero_copy(attempt->route);
		if (fits && passed(attempt->outcome) && !attempt_is_control(attempt) &&
		    attempt_relation(machine, attempt) != RELATION_DIFFERENT &&
		    !(row->counted &&
		      display_is_software(attempt_display(machine->result, attempt)))) {
			return attempt;
		}
	}
	return NULL;
}

bool row_holds(const struct machine *machine, const struct row *row, enum capability capability)
{
	switch (capability) {
	case CAP_RENDER:
	case CAP_GPU:
		return row_renders(row->answers[API_EGL], capability == CAP_GPU);
	case CAP_COMPUTE:
		return row_computes(row->answers[API_OPENCL]);
	default:
		return row_shares(machine, row, capability);
	}
}

int machine_count(const struct machine *machine, enum capability capability)
{
	/* Of rows that stand in for each other, only the one that has the device is counted. */
	enum api_id api = capability == CAP_COMPUTE ? API_OPENCL : API_EGL;
	int count = 0;
	FOR_EACH (row, machine->counted) {
		count += (row->answers[api] == row || machine->selected) &&
			 row_holds(machine, row, capability == CAP_RENDER ? CAP_GPU : capability);
	}
	return count;
}

static bool holds_on_devices(const struct machine *machine, enum capability capability)
{
	bool some = false;
	bool every = true;
	FOR_EACH (row, machine->rows) {
		if (machine_includes(machine, row)) {
			bool holds = row_holds(machine, row, capability);
			some = some || holds;
			every = every && (holds || !row->counted);
		}
	}
	FOR_EACH (display, machine->result->devices[API_EGL]) {
		some = some ||
		       (capability == CAP_RENDER && !machine->selected && display_drawn(display));
	}
	return some && (every || capability == CAP_RENDER);
}

static bool holds(const struct machine *machine, enum capability capability)
{
	const struct request *request = machine->request;
	/* Devices that were reached only by leaving a driver out are out of any program's reach. */
	if (((CAP(capability) & CAPS_EGL) && loader_is_split(machine->result->loaders[API_EGL])) ||
	    ((CAP(capability) & CAPS_CL) &&
	     loader_is_split(machine->result->loaders[API_OPENCL])) ||
	    (*request->device && !machine->selected)) {
		return false;
	}
	return holds_on_devices(machine, capability) &&
	       (!request->min_gpus || machine_count(machine, capability) >= request->min_gpus);
}

unsigned caps_settled(unsigned wanted)
{
	unsigned settled = wanted;
	settled |= wanted & CAPS_EGL ? CAP(CAP_RENDER) | CAP(CAP_GPU) : 0;
	settled |= wanted & CAPS_SHARING ? CAP(CAP_COMPUTE) | CAP(CAP_INTEROP) : 0;
	return settled;
}

struct verdicts machine_verdicts(const struct machine *machine)
{
	struct verdicts verdicts = {0};
	unsigned settled = caps_settled(request_wanted(machine->request));
	for (enum capability cap = 0; cap < CAP_COUNT; cap++) {
		if (settled & CAP(cap)) {
			verdicts.of[cap] = holds(machine, cap) ? STATUS_PASS : STATUS_FAIL;
		}
	}
	if (verdicts.of[CAP_INTEROP] == STATUS_PASS) {
		verdicts.of[CAP_ZERO_COPY] = STATUS_PASS;
	}
	return verdicts;
}

bool machine_side_works(const struct machine *machine, enum api_id api)
{
	enum capability render = machine->counted.len ? CAP_GPU : CAP_RENDER;
	return !loader_is_split(result_loader(machine->result, api)) &&
	       holds_on_devices(machine, api == API_OPENCL ? CAP_COMPUTE : render);
}

/* A driver that never claimed to share is not broken. */
static bool sharing_is_broken(const struct machine *machine)
{
	FOR_EACH (attempt, machine->result->attempts) {
		const struct device *processor =
			result_processor(machine->result, attempt->platform, attempt->device);
		const struct step *failure = attempt->outcome->failure;
		if (failure && processor && attempt->route == ROUTE_GL_SHARING &&
		    attempt->variant == VARIANT_PLAIN &&
		    (failure->stage < STAGE_CL_GL_MATCH ||
		     text_has_word(processor->extensions, "cl_khr_gl_sharing"))) {
			return true;
		}
	}
	return false;
}

bool machine_is_sick(const struct machine *machine, enum api_id api)
{
	unsigned wanted = request_wanted(machine->request);
	unsigned failed = wanted & verdicts_with(machine_verdicts(machine), STATUS_FAIL);
	if (api == API_SHARING) {
		return (failed & CAPS_SHARING) && machine_side_works(machine, API_EGL) &&
		       machine_side_works(machine, API_OPENCL) && sharing_is_broken(machine);
	}
	unsigned own = api == API_EGL ? CAP(CAP_RENDER) | CAP(CAP_GPU) : CAP(CAP_COMPUTE);
	return (failed & own) || ((failed & CAPS_SHARING) && !machine_side_works(machine, api));
}

bool machine_misses_gpu(const struct machine *machine)
{
	bool misses = *machine->result->host->nvidia_version && !machine->selected &&
		      !machine->counted.len;
	FOR_EACH (row, machine->rows) {
		misses = misses && row->gpu->vendor_id != VENDOR_NVIDIA;
	}
	return misses;
}

bool machine_lacks_driver(const struct machine *machine, enum api_id api, const char *library)
{
	FOR_EACH (row, machine->counted) {
		if (library_vendor(library) && library_vendor(library) == row->gpu->vendor_id &&
		    library_may_serve(library, row->gpu->vendor_id, row->gpu->kernel_driver) &&
		    !row_holds(machine, row, api == API_EGL ? CAP_GPU : CAP_COMPUTE)) {
			return true;
		}
	}
	return !machine->counted.len && !result_loader(machine->result, api)->drivers.len &&
	       !library_vendor(library);
}

const struct row *machine_landing(const struct machine *machine, const struct device *display)
{
	FOR_EACH (context, display->contexts) {
		const struct device *device =
			result_display(machine->result, DISPLAY_DEVICE, context->device);
		if (device) {
			return machine_display_row(machine, device);
		}
		FOR_EACH (row, machine->rows) {
			if (*context->uuid && text_is(context->uuid, row->gpu->uuid)) {
				return row;
			}
		}
	}
	return NULL;
}

enum landing machine_default_landing(const struct machine *machine)
{
	const struct device *display = result_display(machine->result, DISPLAY_DEFAULT, -1);
	if (!display) {
		return LANDING_GOOD;
	}
	if (display_failure(display)) {
		return LANDING_FAILS;
	}
	const struct row *row = machine_landing(machine, display);
	if (!machine_count(machine, CAP_GPU)) {
		return LANDING_GOOD;
	}
	if (display_is_software(display) ||
	    (row && (row->gpu->software || row->standing == STANDING_VIRTUAL))) {
		return LANDING_SOFTWARE;
	}
	return row && !row->counted && !(machine->selected && machine_includes(machine, row))
		       ? LANDING_OTHER_GPU
		       : LANDING_GOOD;
}
