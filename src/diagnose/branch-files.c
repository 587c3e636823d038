/* Are the files in order? The loader, the manifests, the drivers' libraries and what those need. */
#include "diagnose/advice.h"
#include "diagnose/inquiry.h"
#include "report/knowledge.h"

static const char *const flaw_texts[] = {
	[FLAW_UNREADABLE] = "cannot be read",
	[FLAW_STALLS] = "stalls the loader",
	[FLAW_EMPTY] = "is empty",
	[FLAW_BOM] = "starts with a byte order mark (BOM)",
	[FLAW_UTF16] = "is saved as UTF-16",
	[FLAW_CRLF] =
		"has a CRLF line end, whose carriage return becomes part of the library's name",
	[FLAW_SPACES] = "has white space around the library's name",
	[FLAW_EXTRA_LINES] =
		"has a blank line, comment or other line that the loader takes for the name",
	[FLAW_SYNTAX] = "is not valid JSON",
	[FLAW_VERSION] = "lacks a file_format_version of \"1.0.0\"",
	[FLAW_NO_LIBRARY] = "names no library",
};

static struct loader *stack_of(const struct walk *walk)
{
	return result_loader(walk->inquiry->result, walk->api == API_EGL ? API_EGL : API_OPENCL);
}

/* The linker passes over a file of another architecture, and then reports that there is none. */
static const struct library_file *bad_copy(const struct library *library)
{
	FOR_EACH (copy, library->files) {
		if (copy->on_path) {
			return *copy->defect ? copy : NULL;
		}
	}
	return NULL;
}

static bool is_not_found(const struct library *library)
{
	return text_has(library->error, "No such file") && !bad_copy(library);
}

static void add_library_evidence(struct finding *finding, const struct library *library)
{
	add_evidence(finding, "dlopen: %s", library->error);
	FOR_EACH (copy, is_not_found(library) ? library->files : (struct library_file_list){0}) {
		if (!*copy->defect) {
			add_evidence(finding,
				     copy->trusted
					     ? "a copy is at %s"
					     : "a copy at %s was not tried: it is in the working "
					       "directory, or other users can write there",
				     copy->path);
		}
	}
}

static const char *describe_defect(const struct library *library)
{
	const struct library_file *copy = bad_copy(library);
	return copy ? text_format("%s %s", text_or(copy->real_path, copy->path), copy->defect)
		    : library->error;
}

/* `needed_by` is the driver that fails for want of the library, which may be the library itself. */
static struct finding *explain_library(struct walk *walk, const struct library *library,
				       const char *needed_by, const char *how_sure)
{
	const char *blamed = library_blamed(library);
	struct finding *finding = NULL;
	if (text_has(library->error, ": version `") ||
	    text_has(library->error, "undefined symbol")) {
		return conclude(walk, FINDING_LIBRARY_TOO_OLD, blamed, "%s cannot load: %s.",
				needed_by, library->error);
	}
	if (text_matches(library->error, "*failed?to?map* *Cannot?allocate*") &&
	    branch_limit(walk)) {
		finding = walk->cause->finding;
		add_library_evidence(finding, library);
		return finding;
	}
	if (!is_not_found(library)) {
		finding = conclude(walk, FINDING_LIBRARY_INVALID, blamed, "%s cannot load: %s.",
				   needed_by, describe_defect(library));
	} else if (text_is(blamed, needed_by)) {
		finding = conclude(walk, FINDING_LIBRARY_MISSING, blamed,
				   "The %s driver %s is registered, but is not found.",
				   api_title(walk->api), blamed);
	} else {
		finding = conclude(walk, FINDING_DEPENDENCY_MISSING, blamed,
				   "%s %s %s, which is not found.", needed_by, how_sure, blamed);
	}
	add_library_evidence(finding, library);
	if (text_has(path_base(blamed), "nvidia")) {
		advise_driver(finding->fix, walk->inquiry->host, walk->api, VENDOR_NVIDIA);
	} else if (text_matches(path_base(blamed), "*_dri.so libEGL_mesa*")) {
		advise_install(finding->fix, walk->inquiry->host, PACKAGE_MESA_EGL);
	} else if (is_not_found(library) && !text_is(blamed, needed_by)) {
		finding->fix->text = text_format(
			"Install the package that has %s, or add its directory to LD_LIBRARY_PATH.",
			path_base(blamed));
	}
	return finding;
}

bool explain_dropped_driver(struct walk *walk, const struct driver *driver)
{
	const struct library *library = driver->library;
	const char *source =
		text_or(driver->manifest, text_or(stack_of(walk)->override, "OCL_ICD_FILENAMES"));
	if (driver->flaw) {
		struct finding *finding = conclude(
			walk, FINDING_MANIFEST_INVALID, source, "%s %s, so the loader %s.", source,
			text_append(flaw_texts[driver->flaw], ": ", driver->detail),
			driver->flaw == FLAW_STALLS ? "never returns" : "drops it");
		if (*library->name) {
			add_evidence(finding, "it means to name %s", library->name);
			texts_add(&finding->fix->commands,
				  writing_command(manifest_text(walk->api, library->name), source));
		} else {
			finding->fix->text =
				"Make it readable, restore it from the driver's package, or remove it.";
		}
	} else if (*library->error) {
		add_evidence(explain_library(walk, library, library->name, "needs"),
			     "%s is named by %s", library->name, source);
	} else if (*library->path && !library->has_entry) {
		conclude(walk, FINDING_LIBRARY_INVALID, library->name,
			 "%s, which %s names, is not an %s driver: it lacks the entry point.",
			 library->path, source, api_title(walk->api));
	} else {
		return false;
	}
	return true;
}

bool branch_loader(struct walk *walk)
{
	const struct library *loader = stack_of(walk)->library;
	if (ask(walk, text_format("%s loads?", api_loader(walk->api)), !*loader->error,
		text_or(loader->error, loader->path))) {
		return false;
	}
	struct finding *finding = NULL;
	if (is_not_found(loader) && text_is(library_blamed(loader), loader->name)) {
		finding = conclude(walk, FINDING_LOADER_MISSING, loader->name,
				   "%s is not found, so no %s program can start.", loader->name,
				   api_title(walk->api));
	} else {
		finding = conclude(walk, FINDING_LOADER_BROKEN, loader->name,
				   "%s does not load: %s.", loader->name, describe_defect(loader));
	}
	add_library_evidence(finding, loader);
	FOR_EACH (stray, stack_of(walk)->unregistered) {
		add_evidence(finding, "the driver itself is installed: %s", stray->library);
	}
	advise_install(finding->fix, walk->inquiry->host,
		       walk->api == API_EGL ? PACKAGE_GLVND : PACKAGE_CL_LOADER);
	return true;
}

bool branch_split(struct walk *walk)
{
	const struct loader *loader = stack_of(walk);
	if (!loader_is_split(loader) || *loader->library->error) {
		return false;
	}
	const struct row *row = walk->row;
	struct texts survivors = {0};
	ask(walk, "drivers load together?", false, step_describe(loader->listing->failure));
	walk->row = NULL;
	FOR_EACH (driver, loader->drivers) {
		const struct step *failure = driver->alone->failure;
		if (driver->flaw == FLAW_STALLS) {
			explain_dropped_driver(walk, driver);
		} else if (!driver->flaw &&
			   !ask(walk, text_format("%s alone?", path_base(driver->library->name)),
				!step_is_fatal(failure),
				step_is_fatal(failure) ? step_describe(failure) : "")) {
			struct finding *finding =
				conclude_death(walk, driver->library->name, failure);
			add_evidence(finding,
				     "it is registered by %s, so it takes down every %s program",
				     text_or(driver->manifest, "a variable"), api_title(walk->api));
			finding->fix->text = "Update the driver, or remove its manifest.";
		} else if (!driver->flaw) {
			PUSH(survivors, driver->library->name);
		}
	}
	if (!walk->cause && survivors.len > 1) {
		const char *names = texts_join(survivors, ", ");
		add_step_evidence(conclude(walk, FINDING_DRIVERS_CLASH, names,
					   "Each of %s loads alone, but together %s.", names,
					   step_describe(loader->listing->failure)),
				  loader->listing->failure);
	} else if (!walk->cause) {
		conclude_death(walk, loader->library->path, loader->listing->failure);
	}
	walk->row = row;
	return true;
}

static bool explain_version(struct walk *walk, const struct library *library)
{
	const struct host *host = walk->inquiry->host;
	const char *version = nvidia_file_version(library->path);
	if (!*version || !*host->nvidia_version ||
	    ask(walk, "same version as the kernel module?", text_is(version, host->nvidia_version),
		version)) {
		return false;
	}
	struct finding *finding = conclude(walk, FINDING_NVIDIA_VERSION_MISMATCH, library->path,
					   "%s is version %s, but the kernel module is %s.",
					   library->path, version, host->nvidia_version);
	if (host_is(host, "container")) {
		finding->fix->text =
			"Remove NVIDIA's driver packages from the image: the runtime supplies the host's libraries.";
	}
	return true;
}

bool branch_drivers(struct walk *walk)
{
	bool found = false;
	bool known_one_loads = false;
	struct texts loaded = {0};
	FOR_EACH (driver, stack_of(walk)->drivers) {
		if (walk_may_use(walk, driver->library->name) && driver->library->has_entry) {
			PUSH(loaded, path_base(driver->library->name));
			known_one_loads =
				known_one_loads ||
				(walk->row && walk->row->gpu->vendor_id == VENDOR_NVIDIA &&
				 library_is_known(driver->library->name));
			found = (!(walk->row && walk->row->gpu->software) &&
				 explain_version(walk, driver->library)) ||
				found;
		}
	}
	/* A dropped driver explains a missing device, unless the GPU's own driver is there. */
	if (found || walk_display(walk) || walk_processor(walk) || known_one_loads) {
		return found;
	}
	struct texts dropped = {0};
	FOR_EACH (driver, stack_of(walk)->drivers) {
		if (walk_may_use(walk, driver->library->name) &&
		    explain_dropped_driver(walk, driver)) {
			PUSH(dropped, path_base(text_or(driver->manifest, driver->library->name)));
		}
	}
	if (dropped.len || loaded.len) {
		ask(walk, "registered drivers load?", !dropped.len,
		    texts_join(dropped.len ? dropped : loaded, ", "));
	}
	return dropped.len;
}

bool branch_companions(struct walk *walk)
{
	/* Healthy drivers also ask for libraries that need not exist, so mere absence rarely
	 * counts. */
	const struct library *best = NULL;
	int best_weight = 0;
	FOR_EACH (library, stack_of(walk)->dependencies) {
		bool absent =
			is_not_found(library) && text_is(library_blamed(library), library->name);
		int weight = absent ? !library_is_known(library->wanted_by) &&
					      !text_starts(path_base(library->wanted_by), "libc.so")
				    : 3;
		weight = absent && library_is_essential(library->name) ? 2 : weight;
		/* Old Mesa tries a tls/ folder before the one in which its drivers are. */
		bool is_plainer = best &&
				  text_is(path_base(best->name), path_base(library->name)) &&
				  !text_has(library->name, "$") && text_has(best->name, "/tls/");
		if ((weight > best_weight || (weight == best_weight && is_plainer)) &&
		    walk_may_use(walk, library->wanted_by)) {
			best = library;
			best_weight = weight;
		}
	}
	if (!best) {
		return false;
	}
	ask(walk, "libraries that it loads later?", false, path_base(library_blamed(best)));
	explain_library(walk, best, path_base(best->wanted_by),
			best_weight == 1 ? "fails, probably because it asks for" : "needs");
	return true;
}
