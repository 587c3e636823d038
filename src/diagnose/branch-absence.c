/* Why does an API offer no device, when nothing that it was told to load is broken? */
#include "diagnose/advice.h"
#include "diagnose/inquiry.h"
#include "report/knowledge.h"

static const char *target(const struct walk *walk)
{
	return walk->row ? text_format(" for %s", row_label(walk->row)) : "";
}

static const char *search_path(const struct stack *stack, const struct host *host)
{
	if (*stack->override) {
		return text_format("the loader obeys %s='%s'", stack->override,
				   variables_text(host->variables, stack->override));
	}
	return text_format("%s looks in %s", stack->loader->path,
			   text_or(texts_join(stack->directories, ", "), "no directory"));
}

/* Whether all that the driver offers is another vendor's, or on the CPU. */
static bool serves_others_only(const struct walk *walk, const struct driver *driver)
{
	const struct machine *machine = walk->inquiry->machine;
	bool serves_others = false;
	FOR_EACH (row, walk->row && walk->side == SIDE_CL ? machine->rows : (struct row_list){0}) {
		FOR_EACH (processor, row->processors) {
			const struct platform *platform =
				exam_platform(machine->exam, processor->platform);
			if (!platform || !text_is(platform->library, driver->library->path)) {
				continue;
			}
			if (!row->gpu->software &&
			    row->gpu->vendor_id == walk->row->gpu->vendor_id) {
				return false;
			}
			serves_others = true;
		}
	}
	return serves_others;
}

static struct texts loaded_drivers(const struct walk *walk, const struct stack *stack)
{
	struct texts names = {0};
	FOR_EACH (driver, stack->drivers) {
		if (driver->library->has_entry && walk_may_use(walk, driver->library->name) &&
		    !serves_others_only(walk, driver)) {
			texts_add(&names, driver->library->name);
		}
	}
	return names;
}

/* Any other stray was tried, and did not help. */
static bool explain_stray(struct walk *walk, const struct stack *stack)
{
	FOR_EACH (stray, stack->strays) {
		if (!walk_may_use(walk, stray->library) ||
		    (stray->trusted && *walk->inquiry->host->fix_directory &&
		     !machine_lacks_driver(walk->inquiry->machine, walk->side, stray->library))) {
			continue;
		}
		ask(walk, "a driver installed, but not registered?", true, "");
		struct finding *finding = conclude(
			walk, FINDING_DRIVER_UNREGISTERED, stray->library,
			"%s is installed, but the loader is not told of it.", stray->library);
		add_evidence(finding, "%s", search_path(stack, walk->inquiry->host));
		if (!stray->trusted) {
			add_evidence(
				finding,
				"it was not tried: it is in the working directory, or other users can write there");
		}
		finding->fix->text = stray->trusted
					     ? "Register it, as root."
					     : "If you trust the file, register it, as root.";
		texts_add(&finding->fix->commands,
			  registration_command(walk->side, stray->library));
		return true;
	}
	return false;
}

static enum side other_side(const struct walk *walk)
{
	return walk->side == SIDE_CL ? SIDE_EGL : SIDE_CL;
}

/* The GPU that has what this one lacks, where that makes a mismatch and not just a dead GPU. */
static const struct row *counterpart(const struct walk *walk)
{
	const struct machine *machine = walk->inquiry->machine;
	FOR_EACH (other, machine->counted) {
		int vendor_id = other->gpu->vendor_id;
		bool has_it = row_has_device(other, walk->side);
		bool lacks_ours = !row_has_device(other, other_side(walk));
		if (has_it &&
		    (lacks_ours || !vendor_id || vendor_id != walk->row->gpu->vendor_id)) {
			return other;
		}
	}
	return NULL;
}

static bool explain_mismatch(struct walk *walk)
{
	const struct machine *machine = walk->inquiry->machine;
	const struct row *row = walk->row;
	if (!row || !row_has_device(row, other_side(walk)) ||
	    !(request_wanted(machine->request) & CAPS_SHARING)) {
		return false;
	}
	const struct row *other = counterpart(walk);
	const struct attempt *attempt = telling_attempt(machine, row);
	const struct display *display = attempt ? attempt_display(machine->exam, attempt) : NULL;
	struct finding *finding = NULL;
	if (other) {
		const struct row *gl = walk->side == SIDE_CL ? row : other;
		const struct row *cl = walk->side == SIDE_CL ? other : row;
		finding = conclude(walk, FINDING_GL_CL_DIFFERENT_GPUS, "GPUs",
				   "GL runs on %s and OpenCL on %s: %s.", row_label(gl),
				   row_label(cl), row_relation_reason(gl, cl));
	} else if (walk->side == SIDE_EGL && display && display_drawn(display) &&
		   display_is_software(display)) {
		finding = conclude(walk, FINDING_SOFTWARE_GL_HARDWARE_CL, "GPUs",
				   "GL renders in SOFTWARE, on %s, while OpenCL runs on %s.",
				   display_drawn(display)->renderer, row_label(row));
	} else {
		return false;
	}
	add_evidence(finding, "%s has no %s device", row_label(row), side_title(walk->side));
	add_step_evidence(finding, attempt ? attempt->outcome->failure : NULL);
	if (other && row_holds(machine, other, CAP_GPU) && row_holds(machine, other, CAP_COMPUTE) &&
	    other->gpu->egl.len) {
		finding->fix->text = text_format("Use %s for both: open %s, not the first device.",
						 other->gpu->name, other->gpu->egl.at[0]);
		finding->fix->verified = row_holds(machine, other, CAP_INTEROP);
		texts_add(&finding->fix->commands,
			  text_format("egldoctor --device %s", other->gpu->egl.at[0]));
	} else if (*vendor_name(row->gpu->vendor_id)) {
		advise_driver(finding->fix, walk->inquiry->host, walk->side, row->gpu->vendor_id);
	}
	return true;
}

static bool explain_failed_listing(struct walk *walk, const struct stack *stack)
{
	FOR_EACH (platform, walk->side == SIDE_CL ? walk->inquiry->exam->cl_platforms
						  : (struct platform_list){0}) {
		if (step_is_fatal(platform->failure) && walk_may_use(walk, platform->library)) {
			conclude_death(walk, platform_driver(platform), platform->failure);
			return true;
		}
	}
	if (stack->loader_kind != LOADER_OTHER || walk->side != SIDE_EGL) {
		return false;
	}
	ask(walk, "libEGL is glvnd's?", false, stack->loader->path);
	conclude(walk, FINDING_LOADER_NOT_GLVND, stack->loader->path,
		 "%s is not glvnd, so it reads no vendor file, and it offers no device%s.",
		 stack->loader->path, target(walk));
	return true;
}

bool branch_limit(struct walk *walk)
{
	const struct host *host = walk->inquiry->host;
	if (!host->address_space_kib || host->address_space_max_kib != host->address_space_kib) {
		return false;
	}
	ask(walk, "address space limited?", true, text_format("%d KiB", host->address_space_kib));
	conclude(walk, FINDING_ADDRESS_SPACE_LIMIT, "ulimit -v",
		 "%s fails%s, probably because of ulimit -v %d.", side_title(walk->side),
		 target(walk), host->address_space_kib)
		->fix->text =
		"This user cannot raise the limit, so that was not tried. Have it lifted where it is set.";
	return true;
}

static void explain_idle_drivers(struct walk *walk, const struct stack *stack, struct texts loaded)
{
	const struct inquiry *inquiry = walk->inquiry;
	const char *names = texts_join(loaded, ", ");
	struct finding *finding = NULL;
	if (loaded.len == 1 && text_has(path_base(names), "nvidia") &&
	    !*inquiry->host->nvidia_version && !walk->row) {
		finding = conclude(walk, FINDING_NO_KERNEL_DRIVER, names,
				   "%s loads, but there is no sign of NVIDIA's kernel module.",
				   names);
		add_evidence(finding, "neither /proc/driver/nvidia nor /sys/module/nvidia exists");
	} else {
		finding =
			conclude(walk, FINDING_DRIVER_NO_DEVICE, names,
				 "%s load%s, but %s offers no device%s.", names,
				 loaded.len == 1 ? "s" : "", side_title(walk->side), target(walk));
	}
	add_step_evidence(finding, stack->listing->failure);
	FOR_EACH (platform,
		  walk->side == SIDE_CL ? inquiry->exam->cl_platforms : (struct platform_list){0}) {
		if (platform->failure && walk_may_use(walk, platform->library)) {
			add_evidence(finding, "platform %s: %s", platform->name,
				     step_describe(platform->failure));
			add_step_evidence(finding, platform->failure);
		}
		if (platform->failure && text_has(platform->library, "libpocl") &&
		    !*inquiry->host->fix_directory) {
			finding->fix->text =
				"PoCL offers no device without a cache, and nothing here is writable. Mount a tmpfs, "
				"and point POCL_CACHE_DIR at it.";
		}
	}
}

void branch_no_device(struct walk *walk)
{
	const struct host *host = walk->inquiry->host;
	const struct stack *stack = exam_stack(walk->inquiry->exam, walk->side);
	struct texts loaded = loaded_drivers(walk, stack);
	/* A driver without device enumeration can only fail on a platform display. */
	const struct display *fallback = exam_display(walk->inquiry->exam, DISPLAY_DEFAULT, -1);
	if (walk->side == SIDE_EGL && !walk->row && fallback && display_failure(fallback) &&
	    (display_failure(fallback)->stage > STAGE_EGL_DISPLAY ||
	     step_is_fatal(display_failure(fallback)))) {
		branch_display(walk, fallback);
		return;
	}
	if (explain_failed_listing(walk, stack) ||
	    (loaded.len && (branch_companions(walk) || branch_limit(walk))) ||
	    explain_stray(walk, stack) || explain_mismatch(walk)) {
		return;
	}
	if (loaded.len) {
		explain_idle_drivers(walk, stack, loaded);
		return;
	}
	ask(walk, "a driver registered or installed?", false, search_path(stack, host));
	int vendor_id = walk->row ? walk->row->gpu->vendor_id : 0;
	const char *missing =
		walk->side == SIDE_EGL ? "libEGL_nvidia.so.0" : "libnvidia-opencl.so.1";
	struct finding *finding = conclude(
		walk, FINDING_DRIVER_NOT_INSTALLED,
		text_append(vendor_name(vendor_id), " ", side_title(walk->side)),
		"No %s driver is installed%s%s.", side_title(walk->side), target(walk),
		vendor_id == VENDOR_NVIDIA ? text_format(": %s is not on disk", missing) : "");
	add_evidence(finding, "%s", search_path(stack, host));
	add_step_evidence(finding, stack->listing->failure);
	advise_driver(finding->fix, host, walk->side, vendor_id);
}
