/* Why does an API offer no device, when nothing that it was told to load is broken? */
#include "diagnose/advice.h"
#include "diagnose/inquiry.h"
#include "report/knowledge.h"

static const char *target(const struct walk *walk)
{
	return walk->row ? text_format(" for %s", row_label(walk->row)) : "";
}

static const char *search_path(const struct loader *loader, const struct host *host)
{
	if (*loader->override) {
		return text_format("the loader obeys %s='%s'", loader->override,
				   variables_text(host->variables, loader->override));
	}
	return text_format("%s looks in %s", loader->library->path,
			   text_or(texts_join(loader->directories, ", "), "no directory"));
}

/* Whether all that the driver offers is another vendor's, or on the CPU. */
static bool serves_others_only(const struct walk *walk, const struct driver *driver)
{
	const struct machine *machine = walk->inquiry->machine;
	bool serves_others = false;
	FOR_EACH (row,
		  walk->row && walk->api == API_OPENCL ? machine->rows : (struct row_list){0}) {
		FOR_EACH (processor, row->processors) {
			const struct platform *platform =
				result_platform(machine->result, processor->platform);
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

static struct texts loaded_drivers(const struct walk *walk, const struct loader *loader)
{
	struct texts names = {0};
	FOR_EACH (driver, loader->drivers) {
		if (driver->library->has_entry && walk_may_use(walk, driver->library->name) &&
		    !serves_others_only(walk, driver)) {
			texts_add(&names, driver->library->name);
		}
	}
	return names;
}

/* Any other stray was tried, and did not help. */
static bool explain_stray(struct walk *walk, const struct loader *loader)
{
	FOR_EACH (stray, loader->unregistered) {
		if (!walk_may_use(walk, stray->library) ||
		    (stray->trusted && *walk->inquiry->host->fix_directory &&
		     !machine_lacks_driver(walk->inquiry->machine, walk->api, stray->library))) {
			continue;
		}
		ask(walk, "a driver installed, but not registered?", true, "");
		struct finding *finding = conclude(
			walk, FINDING_DRIVER_UNREGISTERED, stray->library,
			"%s is installed, but the loader is not told of it.", stray->library);
		add_evidence(finding, "%s", search_path(loader, walk->inquiry->host));
		if (!stray->trusted) {
			add_evidence(
				finding,
				"it was not tried: it is in the working directory, or other users can write there");
		}
		finding->fix->text = stray->trusted
					     ? "Register it, as root."
					     : "If you trust the file, register it, as root.";
		texts_add(&finding->fix->commands, registration_command(walk->api, stray->library));
		return true;
	}
	return false;
}

static enum api_id other_side(const struct walk *walk)
{
	return walk->api == API_OPENCL ? API_EGL : API_OPENCL;
}

/* The GPU that has what this one lacks, where that makes a mismatch and not just a dead GPU. */
static const struct row *counterpart(const struct walk *walk)
{
	const struct machine *machine = walk->inquiry->machine;
	FOR_EACH (other, machine->counted) {
		int vendor_id = other->gpu->vendor_id;
		bool has_it = row_has_device(other, walk->api);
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
	const struct device *display = attempt ? attempt_display(machine->result, attempt) : NULL;
	struct finding *finding = NULL;
	if (other) {
		const struct row *gl = walk->api == API_OPENCL ? row : other;
		const struct row *cl = walk->api == API_OPENCL ? other : row;
		finding = conclude(walk, FINDING_GL_CL_DIFFERENT_GPUS, "GPUs",
				   "GL runs on %s and OpenCL on %s: %s.", row_label(gl),
				   row_label(cl), row_relation_reason(gl, cl));
	} else if (walk->api == API_EGL && display && display_drawn(display) &&
		   display_is_software(display)) {
		finding = conclude(walk, FINDING_SOFTWARE_GL_HARDWARE_CL, "GPUs",
				   "GL renders in SOFTWARE, on %s, while OpenCL runs on %s.",
				   display_drawn(display)->renderer, row_label(row));
	} else {
		return false;
	}
	add_evidence(finding, "%s has no %s device", row_label(row), api_title(walk->api));
	add_step_evidence(finding, attempt ? attempt->outcome->failure : NULL);
	if (other && row_holds(machine, other, CAP_GPU) && row_holds(machine, other, CAP_COMPUTE) &&
	    other->gpu->egl.len) {
		finding->fix->text = text_format("Use %s for both: open %s, not the first device.",
						 other->gpu->name, other->gpu->egl.at[0]);
		finding->fix->verified = row_holds(machine, other, CAP_INTEROP);
		texts_add(&finding->fix->commands,
			  text_format("egldoctor --device %s", other->gpu->egl.at[0]));
	} else if (*vendor_name(row->gpu->vendor_id)) {
		advise_driver(finding->fix, walk->inquiry->host, walk->api, row->gpu->vendor_id);
	}
	return true;
}

static bool explain_failed_listing(struct walk *walk, const struct loader *loader)
{
	FOR_EACH (platform, walk->api == API_OPENCL ? walk->inquiry->result->platforms
						    : (struct platform_list){0}) {
		if (step_is_fatal(platform->failure) && walk_may_use(walk, platform->library)) {
			conclude_death(walk, platform_driver(platform), platform->failure);
			return true;
		}
	}
	if (loader->kind != LOADER_OTHER || walk->api != API_EGL) {
		return false;
	}
	ask(walk, "libEGL is glvnd's?", false, loader->library->path);
	conclude(walk, FINDING_LOADER_NOT_GLVND, loader->library->path,
		 "%s is not glvnd, so it reads no vendor file, and it offers no device%s.",
		 loader->library->path, target(walk));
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
		 "%s fails%s, probably because of ulimit -v %d.", api_title(walk->api),
		 target(walk), host->address_space_kib)
		->fix->text =
		"This user cannot raise the limit, so that was not tried. Have it lifted where it is set.";
	return true;
}

static void explain_idle_drivers(struct walk *walk, const struct loader *loader,
				 struct texts loaded)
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
		finding = conclude(walk, FINDING_DRIVER_NO_DEVICE, names,
				   "%s load%s, but %s offers no device%s.", names,
				   loaded.len == 1 ? "s" : "", api_title(walk->api), target(walk));
	}
	add_step_evidence(finding, loader->listing->failure);
	FOR_EACH (platform, walk->api == API_OPENCL ? inquiry->result->platforms
						    : (struct platform_list){0}) {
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
	const struct loader *loader = result_loader(walk->inquiry->result, walk->api);
	struct texts loaded = loaded_drivers(walk, loader);
	/* A driver without device enumeration can only fail on a platform display. */
	const struct device *fallback = result_display(walk->inquiry->result, DISPLAY_DEFAULT, -1);
	if (walk->api == API_EGL && !walk->row && fallback && display_failure(fallback) &&
	    (display_failure(fallback)->stage > STAGE_EGL_DISPLAY ||
	     step_is_fatal(display_failure(fallback)))) {
		branch_display(walk, fallback);
		return;
	}
	if (explain_failed_listing(walk, loader) ||
	    (loaded.len && (branch_companions(walk) || branch_limit(walk))) ||
	    explain_stray(walk, loader) || explain_mismatch(walk)) {
		return;
	}
	if (loaded.len) {
		explain_idle_drivers(walk, loader, loaded);
		return;
	}
	ask(walk, "a driver registered or installed?", false, search_path(loader, host));
	int vendor_id = walk->row ? walk->row->gpu->vendor_id : 0;
	const char *missing = walk->api == API_EGL ? "libEGL_nvidia.so.0" : "libnvidia-opencl.so.1";
	struct finding *finding = conclude(
		walk, FINDING_DRIVER_NOT_INSTALLED,
		text_append(vendor_name(vendor_id), " ", api_title(walk->api)),
		"No %s driver is installed%s%s.", api_title(walk->api), target(walk),
		vendor_id == VENDOR_NVIDIA ? text_format(": %s is not on disk", missing) : "");
	add_evidence(finding, "%s", search_path(loader, host));
	add_step_evidence(finding, loader->listing->failure);
	advise_driver(finding->fix, host, walk->api, vendor_id);
}
