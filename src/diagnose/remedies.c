#include "diagnose/remedies.h"

#include <string.h>

#include "report/knowledge.h"

struct search {
	const struct machine *machine;
	const struct host *host;
	const struct loader *loader;
	enum api_id api;
	struct remedy_list found;
};

/* Variables without which a driver offers no device. `when` matches the kernel driver, or "none".
 */
static const struct {
	const char *library;
	const char *when;
	const char *settings;
} known_settings[] = {
	{"libRusticlOpenCL*", "amdgpu radeon", "RUSTICL_ENABLE=radeonsi"},
	{"libRusticlOpenCL*", "i915 xe", "RUSTICL_ENABLE=iris"},
	{"libRusticlOpenCL*", "nouveau", "RUSTICL_ENABLE=nouveau"},
	{"libRusticlOpenCL*", "panfrost panthor", "RUSTICL_ENABLE=panfrost"},
	{"libRusticlOpenCL*", "msm*", "RUSTICL_ENABLE=freedreno"},
	{"libRusticlOpenCL*", "asahi", "RUSTICL_ENABLE=asahi"},
	{"libpocl*", "none", "POCL_CACHE_DIR=PRIVATE/pocl"},
	{"libRusticlOpenCL*", "none", "RUSTICL_ENABLE=llvmpipe"},
	{"libMesaOpenCL*", "none", "LP_CL=1"},
	{"libigdrcl*", "i915", "NEOReadDebugKeys=1 OverrideGpuAddressSpace=48"},
	{"libEGL_mesa*", "dxgkrnl", "GALLIUM_DRIVER=d3d12"},
};

struct remedy *remedy_new(enum remedy_kind kind, enum api_id api, const char *subject,
			  const char *detail)
{
	struct remedy *remedy = RECORD_NEW(remedy);
	*remedy = (struct remedy){kind, api, subject, detail, remedy->change};
	return remedy;
}

void remedy_set(struct remedy *remedy, const char *name, const char *value)
{
	remedy->change->env = variables_with(remedy->change->env, name, value);
}

static void offer(struct search *search, struct remedy *remedy)
{
	bool changes = remedy->change->address_space_kib >= 0;
	FOR_EACH (variable, remedy->change->env) {
		const char *now = variables_get(search->host->variables, variable->name);
		changes = changes || !now != !variable->value ||
			  (now && !text_is(now, variable->value));
	}
	const char *commands = texts_join(change_commands(remedy->change), "\n");
	FOR_EACH (other, search->found) {
		changes = changes &&
			  !text_is(texts_join(change_commands(other->change), "\n"), commands);
	}
	if (changes) {
		PUSH(search->found, remedy);
	}
}

static struct texts entries_of(struct variables variables, const char *name)
{
	return text_split(variables_text(variables, name),
			  text_is(name, "LD_PRELOAD") ? ": " : ":;");
}

static const char *without_entry(struct variables variables, const char *name, const char *entry)
{
	struct texts kept = {0};
	FOR_EACH (other, entries_of(variables, name)) {
		texts_add(&kept, text_is(other, entry) ? "" : other);
	}
	return kept.len ? texts_join(kept, ":") : NULL;
}

static struct remedy *removal(struct variables variables, enum api_id api, const char *name,
			      const char *entry)
{
	struct remedy *remedy = entry ? remedy_new(REMEDY_DROP_PATH_ENTRY, api, name, entry)
				      : remedy_new(REMEDY_UNSET_VARIABLE, api, name,
						   variables_text(variables, name));
	remedy_set(remedy, name, entry ? without_entry(variables, name, entry) : NULL);
	return remedy;
}

static void prepend(struct remedy *remedy, const struct host *host, const char *name,
		    const char *entry)
{
	remedy_set(
		remedy, name,
		text_append(entry, ":", text_or(without_entry(host->variables, name, entry), "")));
}

static void mend_library(struct search *search, const struct library *library)
{
	const struct host *host = search->host;
	const char *version = nvidia_file_version(library->path);
	bool mismatched =
		*version && *host->nvidia_version && !text_is(version, host->nvidia_version);
	const char *blamed = library_blamed(library);
	if (!*library->error && !mismatched) {
		return;
	}
	FOR_EACH (entry, entries_of(host->variables, "LD_LIBRARY_PATH")) {
		if (text_starts(mismatched ? library->path : blamed, entry)) {
			offer(search,
			      removal(host->variables, search->api, "LD_LIBRARY_PATH", entry));
		}
	}
	bool too_old = text_has(library->error, ": version `");
	FOR_EACH (copy, library->files) {
		if (!copy->trusted || *copy->defect || text_is(copy->path, blamed) ||
		    strpbrk(copy->path, ":; ") ||
		    (mismatched &&
		     !text_is(nvidia_file_version(copy->real_path), host->nvidia_version))) {
			continue;
		}
		/* A path that a driver or manifest spells out is not searched for. */
		if (too_old) {
			struct remedy *remedy =
				remedy_new(REMEDY_PRELOAD, search->api, blamed, copy->path);
			prepend(remedy, host, "LD_PRELOAD", copy->path);
			offer(search, remedy);
		} else if (!text_is(blamed, library->name) || !strchr(blamed, '/')) {
			struct remedy *remedy =
				remedy_new(REMEDY_ADD_DIRECTORY, search->api, path_base(blamed),
					   path_directory(copy->path));
			prepend(remedy, host, "LD_LIBRARY_PATH", remedy->detail);
			offer(search, remedy);
		}
	}
}

static void mend_driver(struct search *search, const struct driver *driver)
{
	const struct result *result = search->machine->result;
	const struct library *library = driver->library;
	bool trusted = !strchr(library->name, '/') ||
		       (library->files.len && library->files.at[0]->trusted);
	if (driver->flaw == FLAW_STALLS || step_is_fatal(driver->alone->failure)) {
		struct remedy *remedy =
			remedy_new(REMEDY_EXCLUDE_DRIVER, search->api,
				   text_or(library->name, driver->manifest), driver->manifest);
		if (remedy_register(remedy, result, driver, "", "")) {
			offer(search, remedy);
		}
	} else if (driver->flaw && *library->name && trusted) {
		struct remedy *remedy = remedy_new(REMEDY_REPAIR_MANIFEST, search->api,
						   driver->manifest, library->name);
		if (remedy_register(remedy, result, driver, library->name, "")) {
			offer(search, remedy);
		}
	}
	mend_library(search, library);
}

/* Where drivers die only together, leaving out any one of them may do. */
static void part_drivers(struct search *search)
{
	FOR_EACH (driver, loader_is_split(search->loader) ? search->loader->drivers
							  : (struct driver_list){0}) {
		struct remedy *remedy = remedy_new(REMEDY_EXCLUDE_DRIVER, search->api,
						   driver->library->name, driver->manifest);
		if (!driver->flaw &&
		    remedy_register(remedy, search->machine->result, driver, "", "")) {
			offer(search, remedy);
		}
	}
}

static void remove_variables(struct search *search)
{
	struct variables variables = search->host->variables;
	const char *vendors = variables_text(variables, "OCL_ICD_VENDORS");
	if (search->api == API_OPENCL && search->loader->needs_slash && *vendors &&
	    !text_ends(vendors, "/")) {
		struct remedy *remedy =
			remedy_new(REMEDY_SEARCH_SYSTEM, API_OPENCL, "OCL_ICD_VENDORS", vendors);
		remedy_set(remedy, "OCL_ICD_VENDORS", text_format("%s/", vendors));
		offer(search, remedy);
	}
	/* Where all that is wrong is the want of a GPU that nothing shows, few things can be to
	 * blame. */
	bool doubt_all =
		search->api == API_SHARING || !machine_side_works(search->machine, search->api);
	FOR_EACH (variable, variables) {
		if (variable_is_suspect(variable->name, search->api) &&
		    !variable_is_path(variable->name) &&
		    (doubt_all || variable_picks_driver(variable->name))) {
			offer(search, removal(variables, search->api, variable->name, NULL));
		}
	}
	FOR_EACH (variable, variables) {
		FOR_EACH (entry, variable_is_path(variable->name)
					 ? entries_of(variables, variable->name)
					 : (struct texts){0}) {
			if (doubt_all || text_starts(search->loader->library->path, entry)) {
				offer(search,
				      removal(variables, search->api, variable->name, entry));
			}
		}
	}
}

static bool has_devices(const struct search *search)
{
	const struct result *result = search->machine->result;
	return search->api == API_OPENCL ? result->devices[API_OPENCL].len > 0
					 : result_display(result, DISPLAY_DEVICE, 0) != NULL;
}

/* Another driver in place of one that fails would be a way round the fault, and hide it. */
static bool is_useful(const struct search *search, const char *library)
{
	const struct machine *machine = search->machine;
	bool useful = !machine->counted.len &&
		      (!has_devices(search) || machine_side_works(machine, search->api));
	FOR_EACH (row, machine->counted) {
		bool is_served = row_has_device(row, search->api);
		/* Mesa lists GPUs that it cannot drive, so an entry does not rule out the vendor's
		 * own driver. */
		useful = useful ||
			 ((!is_served || library_vendor(library) || !library_is_known(library)) &&
			  library_may_serve(library, row->gpu->vendor_id, row->gpu->kernel_driver));
	}
	return useful;
}

static void search_system(struct search *search, const struct unregistered_driver *stray)
{
	const struct loader *loader = search->loader;
	if (*loader->override || !text_matches(stray->manifest, "/etc/* /usr/share/*")) {
		return;
	}
	struct remedy *remedy = remedy_new(REMEDY_SEARCH_SYSTEM, search->api, loader->library->path,
					   path_directory(stray->manifest));
	if (search->api == API_EGL) {
		remedy_set(remedy, "__EGL_VENDOR_LIBRARY_DIRS",
			   text_append(remedy->detail, ":", texts_join(loader->directories, ":")));
	} else {
		remedy_set(remedy, "OCL_ICD_VENDORS", text_format("%s/", remedy->detail));
	}
	offer(search, remedy);
}

static void register_stray(struct search *search, const struct unregistered_driver *stray)
{
	for (int with_directory = 0; with_directory <= !stray->on_path; with_directory++) {
		struct remedy *remedy =
			remedy_new(REMEDY_REGISTER, search->api, stray->library, stray->manifest);
		if (with_directory) {
			prepend(remedy, search->host, "LD_LIBRARY_PATH",
				path_directory(stray->library));
		}
		if (remedy_register(remedy, search->machine->result, NULL, stray->library,
				    stray->manifest)) {
			offer(search, remedy);
		}
	}
}

static const struct driver *loaded_driver(const struct loader *loader, const char *names)
{
	FOR_EACH (driver, loader->drivers) {
		if (driver->library->has_entry &&
		    text_matches(path_base(driver->library->name), names)) {
			return driver;
		}
	}
	return NULL;
}

static void try_settings(struct search *search)
{
	/* Without a GPU, only the first software driver that is installed is the one that was
	 * meant. */
	bool wants_software = !search->machine->counted.len && !has_devices(search);
	for (size_t i = 0; i < COUNT(known_settings); i++) {
		const struct driver *driver =
			loaded_driver(search->loader, known_settings[i].library);
		bool applies = driver && wants_software && text_is(known_settings[i].when, "none");
		wants_software = wants_software && !applies;
		FOR_EACH (row, search->machine->counted) {
			applies = applies ||
				  text_matches(row->gpu->kernel_driver, known_settings[i].when);
		}
		if (!driver || !applies ||
		    (text_has(known_settings[i].settings, "PRIVATE") &&
		     !*search->host->fix_directory)) {
			continue;
		}
		struct remedy *remedy =
			remedy_new(REMEDY_SET_VARIABLE, search->api, "", driver->library->name);
		FOR_EACH (setting, text_split(known_settings[i].settings, " ")) {
			const char *name = text_cut(setting, strcspn(setting, "="));
			remedy->subject = text_or(remedy->subject, name);
			remedy_set(remedy, name,
				   text_replace(setting + strlen(name) + 1, "PRIVATE",
						search->host->fix_directory));
		}
		offer(search, remedy);
	}
}

static void search_side(struct search *search)
{
	const struct host *host = search->host;
	if (host->address_space_kib && host->address_space_max_kib != host->address_space_kib) {
		struct remedy *remedy = remedy_new(REMEDY_RAISE_LIMIT, search->api, "ulimit -v",
						   text_format("%d", host->address_space_kib));
		remedy->change->address_space_kib = host->address_space_max_kib;
		offer(search, remedy);
	}
	mend_library(search, search->loader->library);
	FOR_EACH (driver,
		  search->api == API_SHARING ? (struct driver_list){0} : search->loader->drivers) {
		mend_driver(search, driver);
	}
	FOR_EACH (library, search->loader->dependencies) {
		mend_library(search, library);
	}
	struct unregistered_driver_list strays = {0};
	FOR_EACH (stray, search->loader->unregistered) {
		if (search->api != API_SHARING && stray->trusted &&
		    is_useful(search, stray->library)) {
			PUSH(strays, stray);
			search_system(search, stray);
		}
	}
	remove_variables(search);
	if (search->api == API_SHARING) {
		struct remedy *link = remedy_for_unversioned(search->machine);
		if (link) {
			link->api = API_SHARING;
			offer(search, link);
		}
		return;
	}
	part_drivers(search);
	FOR_EACH (stray, strays) {
		register_stray(search, stray);
	}
	try_settings(search);
}

struct remedy_list remedies_find(const struct machine *machine)
{
	struct search search = {.machine = machine, .host = machine->result->host};
	for (search.api = API_EGL; search.api < API_TARGETS; search.api++) {
		search.loader = result_loader(machine->result, search.api);
		if (machine_is_sick(machine, search.api)) {
			search_side(&search);
		}
	}
	return search.found;
}

bool remedy_is_removal(const struct remedy *remedy)
{
	return remedy->kind == REMEDY_UNSET_VARIABLE || remedy->kind == REMEDY_DROP_PATH_ENTRY;
}

struct remedy_list remedies_combine(const struct machine *machine, struct remedy_list removals)
{
	struct remedy_list combined = {0};
	struct variables variables = machine->result->host->variables;
	FOR_EACH (one, removals) {
		struct remedy *remedy =
			removal(variables, one->api, one->subject,
				one->kind == REMEDY_DROP_PATH_ENTRY ? one->detail : NULL);
		variables = variables_merge(variables, remedy->change->env);
		PUSH(combined, remedy);
	}
	return combined;
}

struct remedy *remedy_for_unversioned(const struct machine *machine)
{
	const struct result *result = machine->result;
	const struct library *unversioned = result->loaders[API_EGL]->unversioned;
	if (!unversioned || !*unversioned->error || !*result->host->fix_directory) {
		return NULL;
	}
	const char *loader = result->loaders[API_EGL]->library->path;
	struct remedy *remedy = remedy_new(REMEDY_LINK_UNVERSIONED, API_EGL, "libEGL.so", loader);
	const char *link = remedy_add_file(remedy, result->host, loader, "libEGL.so", "", loader);
	remedy_set(remedy, "LD_LIBRARY_PATH",
		   text_append(variables_text(result->host->variables, "LD_LIBRARY_PATH"), ":",
			       path_directory(link)));
	return remedy;
}

static struct remedy *display_remedy(const char *name, const char *value)
{
	struct remedy *remedy = remedy_new(REMEDY_DEFAULT_DISPLAY, API_EGL, name, "");
	remedy_set(remedy, name, value);
	return remedy;
}

struct remedy_list remedies_for_default_display(const struct machine *machine)
{
	struct search search = {.machine = machine, .host = machine->result->host};
	FOR_EACH (name, text_split(DISPLAY_VARIABLES, " ")) {
		offer(&search, display_remedy(name, NULL));
	}
	offer(&search, display_remedy("EGL_PLATFORM", "surfaceless"));
	if (machine->counted.len == 1 && *machine->counted.at[0]->gpu->pci &&
	    machine->rows.len > 1) {
		struct remedy *remedy = display_remedy("EGL_PLATFORM", "surfaceless");
		remedy_set(remedy, "DRI_PRIME",
			   text_format("pci-%s",
				       text_replace(text_replace(machine->counted.at[0]->gpu->pci,
								 ":", "_"),
						    ".", "_")));
		offer(&search, remedy);
	}
	/* glvnd gives the default display to the first driver that will take it. */
	struct driver_list drivers = machine->result->loaders[API_EGL]->drivers;
	for (size_t i = 1; i < drivers.len && machine->counted.len; i++) {
		struct remedy *remedy =
			remedy_new(REMEDY_DEFAULT_DISPLAY, API_EGL, drivers.at[i]->manifest, "");
		if (drivers.at[i]->library->has_entry &&
		    remedy_register(remedy, machine->result, drivers.at[i],
				    drivers.at[i]->library->name, drivers.at[i]->manifest)) {
			offer(&search, remedy);
		}
	}
	return search.found;
}
