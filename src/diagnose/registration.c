/* Tells a loader of another set of drivers, by variables and private files alone. */
#include <stdint.h>

#include "diagnose/advice.h"
#include "diagnose/remedies.h"

const char *remedy_add_file(struct remedy *remedy, const struct host *host, const char *key,
			    const char *name, const char *content, const char *link)
{
	if (!*host->fix_directory) {
		return "";
	}
	/* The folder is named after its content, so hosts that share a home never overwrite each
	 * other. */
	uint64_t hash = 0xcbf29ce484222325;
	for (const char *at = key; *at; at++) {
		hash = (hash ^ (unsigned char)*at) * 0x100000001b3;
	}
	struct file *file = RECORD_NEW(file);
	*file = (struct file){text_format("%s/%012llx/%s", host->fix_directory,
					  (unsigned long long)(hash >> 16), name),
			      content, link};
	PUSH(remedy->change->files, file);
	return file->path;
}

static bool is_kept(const struct driver *driver, const struct driver *dropped)
{
	return driver != dropped && driver->flaw != FLAW_STALLS &&
	       !step_is_fatal(driver->alone->failure);
}

static bool register_egl(struct remedy *remedy, const struct result *result,
			 const struct driver *dropped, const char *added, const char *manifest)
{
	struct texts manifests = {0};
	if (*added && !*manifest) {
		manifest = remedy_add_file(remedy, result->host, added, "vendor.json",
					   manifest_text(API_EGL, added), "");
	}
	texts_add(&manifests, manifest);
	FOR_EACH (driver, result->loaders[API_EGL]->drivers) {
		texts_add(&manifests, is_kept(driver, dropped) ? driver->manifest : "");
	}
	remedy_set(remedy, "__EGL_VENDOR_LIBRARY_FILENAMES", texts_join(manifests, ":"));
	return manifests.len && (!*added || *manifest);
}

static bool offers_devices(const struct result *result, const struct driver *driver)
{
	FOR_EACH (platform, result->platforms) {
		if (platform->device_count && text_is(platform->library, driver->library->path)) {
			return true;
		}
	}
	return false;
}

static bool register_cl(struct remedy *remedy, const struct result *result,
			const struct driver *dropped, const char *added)
{
	const struct loader *loader = result->loaders[API_OPENCL];
	const struct host *host = result->host;
	bool khronos = loader->kind == LOADER_KHRONOS;
	if (khronos && *added) {
		remedy_set(remedy, "OCL_ICD_FILENAMES",
			   text_append(variables_text(host->variables, "OCL_ICD_FILENAMES"), ":",
				       added));
		return true;
	}
	struct texts libraries = {0};
	struct texts idle = {0};
	texts_add(&libraries, added);
	FOR_EACH (driver, loader->drivers) {
		if (is_kept(driver, dropped) && driver->library->has_entry) {
			texts_add(offers_devices(result, driver) ? &libraries : &idle,
				  driver->library->name);
		}
	}
	libraries = libraries.len ? libraries : idle;
	if (khronos) {
		remedy_set(remedy, "OCL_ICD_FILENAMES", texts_join(libraries, ":"));
		remedy_set(remedy, "OCL_ICD_VENDORS", "/nonexistent/");
	} else if (libraries.len == 1 || (libraries.len && !*host->fix_directory)) {
		remedy_set(remedy, "OCL_ICD_VENDORS", libraries.at[0]);
	} else {
		for (size_t i = 0; i < libraries.len; i++) {
			const char *path = remedy_add_file(
				remedy, host, texts_join(libraries, ":"), text_format("%zu.icd", i),
				manifest_text(API_OPENCL, libraries.at[i]), "");
			remedy_set(remedy, "OCL_ICD_VENDORS",
				   text_format("%s/", path_directory(path)));
		}
	}
	return libraries.len;
}

bool remedy_register(struct remedy *remedy, const struct result *result,
		     const struct driver *dropped, const char *added, const char *added_manifest)
{
	enum loader_kind kind = result_loader(result, remedy->api)->kind;
	if (kind == LOADER_NONE || kind == LOADER_OTHER || text_has(added, ":") ||
	    text_has(added, "\n")) {
		return false;
	}
	return kind == LOADER_GLVND ? register_egl(remedy, result, dropped, added, added_manifest)
				    : register_cl(remedy, result, dropped, added);
}
