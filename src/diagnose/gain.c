/* Whether a change helped, and how much. */
#include "diagnose/remedies.h"

#define DEPTH_PASSED 20

/* How far a row gets on one side: no device, then stage by stage, then passed. */
static long depth(const struct row *row, enum api_id api)
{
	long deepest = 0;
	FOR_EACH (display, api == API_EGL ? row->displays : (struct device_list){0}) {
		const struct step *failure = display_failure(display);
		long reached = failure ? 1 + (long)failure->stage
				       : DEPTH_PASSED + (row_renders(row, true) != NULL);
		deepest = reached > deepest ? reached : deepest;
	}
	FOR_EACH (processor, api == API_OPENCL ? row->processors : (struct device_list){0}) {
		const struct step *failure = processor->outcome->failure;
		long reached =
			failure ? 1 + !text_is(failure->call, "clCreateContext") : DEPTH_PASSED;
		deepest = reached > deepest ? reached : deepest;
	}
	return deepest;
}

/* Where there are GPUs only they count, so falling back to software is never progress. */
static long side_depth(const struct machine *machine, enum api_id api)
{
	long total = machine->counted.len ? 2L * DEPTH_PASSED : 0;
	FOR_EACH (row, machine->counted.len ? machine->counted : machine->rows) {
		long reached = depth(row, api);
		if (machine->counted.len) {
			total += reached;
		} else if (reached > total) {
			total = reached;
		}
	}
	const struct loader *loader = result_loader(machine->result, api);
	bool loads = !loader_is_split(loader) &&
		     (!machine->counted.len || machine_side_works(machine, api));
	return 4 * total + (*loader->library->path != '\0') + loads;
}

/* Whether GL and OpenCL at least load into one process. */
static long sharing_depth(const struct machine *machine)
{
	FOR_EACH (attempt, machine->result->attempts) {
		if (attempt->outcome->failure &&
		    attempt->outcome->failure->stage < STAGE_CL_GL_MATCH) {
			return 0;
		}
	}
	return machine->result->attempts.len && machine_side_works(machine, API_EGL) &&
	       machine_side_works(machine, API_OPENCL);
}

static long score(const struct machine *machine)
{
	unsigned wanted = request_wanted(machine->request);
	unsigned passing = verdicts_with(machine_verdicts(machine), STATUS_PASS);
	passing &= machine->counted.len && !machine_count(machine, CAP_GPU) ? ~CAP(CAP_RENDER)
									    : CAPS_ALL;
	long on_gpus = 0;
	for (enum capability cap = CAP_GPU; cap < CAP_COUNT; cap++) {
		on_gpus += caps_settled(wanted) & CAP(cap) ? machine_count(machine, cap) : 0;
	}
	return (on_gpus * 8 + __builtin_popcount(passing & wanted)) * 100000 +
	       side_depth(machine, API_EGL) + side_depth(machine, API_OPENCL) +
	       sharing_depth(machine);
}

static bool keeps_gpus(const struct machine *before, const struct machine *after)
{
	size_t distinct = 0;
	FOR_EACH (row, before->counted) {
		const struct gpu *gpu = row->gpu;
		bool kept = !*gpu->pci && !*gpu->uuid;
		FOR_EACH (other, after->counted) {
			kept = kept || gpus_are_same(gpu, other->gpu);
		}
		if (!kept) {
			return false;
		}
		distinct += row->answers[API_EGL] == row;
	}
	for (enum capability cap = CAP_GPU; cap < CAP_COUNT; cap++) {
		if (machine_count(after, cap) < machine_count(before, cap)) {
			return false;
		}
	}
	return after->counted.len >= distinct;
}

static bool has_error(const struct loader *loader, const char *error)
{
	bool found = text_is(loader->library->error, error);
	FOR_EACH (driver, loader->drivers) {
		found = found || text_is(driver->library->error, error);
	}
	return found;
}

/* A fault can be gone with nothing else to show for it, because another was behind it. */
static bool clears_a_fault(const struct machine *before, const struct machine *after,
			   const struct remedy *remedy)
{
	const struct loader *old = result_loader(before->result, remedy->api);
	const struct loader *now = result_loader(after->result, remedy->api);
	if (machine_side_works(before, remedy->api == API_EGL ? API_EGL : API_OPENCL)) {
		return false;
	}
	bool cleared = remedy->kind == REMEDY_REPAIR_MANIFEST ||
		       (remedy->kind == REMEDY_REGISTER &&
			machine_lacks_driver(before, remedy->api, remedy->subject));
	FOR_EACH (driver,
		  remedy->kind == REMEDY_ADD_DIRECTORY ? old->drivers : (struct driver_list){0}) {
		cleared = cleared || (text_has(driver->library->error, remedy->subject) &&
				      !has_error(now, driver->library->error));
	}
	return cleared;
}

long remedy_gain(const struct machine *before, const struct machine *after,
		 const struct remedy *remedy)
{
	/* A GPU that comes to light may fail what software had passed; nothing else may. */
	unsigned lost = verdicts_with(machine_verdicts(before), STATUS_PASS) &
			verdicts_with(machine_verdicts(after), STATUS_FAIL);
	if (!keeps_gpus(before, after) || (lost && after->counted.len <= before->counted.len)) {
		return 0;
	}
	if (remedy->api == API_EGL && machine_misses_gpu(before) && !after->counted.len &&
	    !*result_loader(before->result, remedy->api)->library->error) {
		return clears_a_fault(before, after, remedy);
	}
	long gain = score(after) - score(before);
	return gain > 0 ? 2 * gain : gain == 0 && clears_a_fault(before, after, remedy);
}
