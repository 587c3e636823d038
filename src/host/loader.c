/* Which loader a library is, and which drivers it will find by its own rules. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/host.h"
#include "host/manifest.h"
#include "util/file.h"

#define MAX_LOADER_SIZE (2 << 20)
#define MAX_DRIVERS 128

/* The first string compiled into the loader that holds `part`, and is a path if `part` has a slash.
 */
static const char *built_in(struct content file, const char *part)
{
	const char *end = file.bytes + file.size;
	for (const char *at = file.bytes; (at = memmem(at, (size_t)(end - at), part, strlen(part)));
	     at++) {
		const char *start = at;
		while (start > file.bytes && start[-1] >= ' ' && start[-1] <= '~') {
			start--;
		}
		if (*start == '/' || !strchr(part, '/')) {
			return start;
		}
	}
	return "";
}

static void add_manifest(struct loader *loader, const char *path)
{
	if (loader->drivers.len < MAX_DRIVERS) {
		PUSH(loader->drivers, manifest_read(path, loader->kind));
	}
}

static void add_library(struct loader *loader, const char *name)
{
	struct driver *driver = RECORD_NEW(driver);
	driver->library->name = name;
	PUSH(loader->drivers, driver);
}

static void scan(struct loader *loader, const char *directory, const char *pattern)
{
	PUSH(loader->directories, directory);
	if (loader->needs_slash && !text_ends(directory, "/")) {
		return;
	}
	if (file_is_directory(directory) && access(directory, R_OK | X_OK) != 0) {
		struct driver *closed = RECORD_NEW(driver);
		closed->manifest = directory;
		closed->flaw = FLAW_UNREADABLE;
		closed->detail = "this user may not list the directory";
		PUSH(loader->drivers, closed);
	}
	FOR_EACH (path, file_list(directory, pattern)) {
		struct stat info;
		if (lstat(path, &info) == 0 && (S_ISREG(info.st_mode) || S_ISLNK(info.st_mode))) {
			add_manifest(loader, path);
		}
	}
}

static void discover_glvnd(struct loader *loader, struct variables variables, const char *defaults)
{
	const char *files = variables_get(variables, "__EGL_VENDOR_LIBRARY_FILENAMES");
	const char *directories = variables_get(variables, "__EGL_VENDOR_LIBRARY_DIRS");
	if (files) {
		loader->override = "__EGL_VENDOR_LIBRARY_FILENAMES";
		FOR_EACH (path, text_split(files, ":")) {
			add_manifest(loader, path);
		}
		return;
	}
	loader->override = directories ? "__EGL_VENDOR_LIBRARY_DIRS" : "";
	FOR_EACH (directory, text_split(directories ? directories : defaults, ":")) {
		scan(loader, directory, "*.json");
	}
}

static void discover_ocl_icd(struct loader *loader, struct variables variables,
			     const char *defaults)
{
	const char *vendors = variables_text(variables, "OCL_ICD_VENDORS");
	const char *path = variables_text(variables, "OPENCL_VENDOR_PATH");
	const char *directory = text_or(path, defaults);
	if (*vendors || *path) {
		loader->override = *vendors ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH";
	}
	if (!*vendors || file_is_directory(vendors)) {
		scan(loader, text_or(vendors, directory), "*.icd");
	} else if (text_ends(vendors, ".icd")) {
		const char *inside = text_format("%s/%s", directory, vendors);
		add_manifest(loader,
			     !strchr(vendors, '/') && file_exists(inside) ? inside : vendors);
	} else if (text_has(path_base(vendors), ".so") || file_exists(vendors)) {
		add_library(loader, vendors);
	} else {
		/* The loader tries it as a library, but a missing directory is what was meant. */
		PUSH(loader->directories, vendors);
	}
}

static void discover_khronos(struct loader *loader, struct variables variables,
			     const char *defaults)
{
	FOR_EACH (name, text_split(variables_text(variables, "OCL_ICD_FILENAMES"), ":")) {
		add_library(loader, name);
	}
	/* Old builds, CUDA's among them, join directory and file name with nothing between. */
	loader->needs_slash = text_ends(defaults, "/");
	const char *vendors = variables_get(variables, "OCL_ICD_VENDORS");
	loader->override = vendors ? "OCL_ICD_VENDORS" : "";
	scan(loader, vendors ? vendors : defaults, "*.icd");
}

void loader_read(struct loader *loader, enum api_id api, const struct host *host)
{
	if (!*loader->library->path) {
		return;
	}
	struct content file = file_read(loader->library->path, MAX_LOADER_SIZE);
	const char *vendors = text_or(built_in(file, "OpenCL/vendors"), "/etc/OpenCL/vendors");
	if (api == API_EGL && *built_in(file, "__EGL_VENDOR_LIBRARY_FILENAMES")) {
		loader->kind = LOADER_GLVND;
		discover_glvnd(loader, host->variables, built_in(file, "/egl_vendor.d"));
	} else if (api == API_OPENCL && *built_in(file, "OPENCL_VENDOR_PATH")) {
		loader->kind = LOADER_OCL_ICD;
		discover_ocl_icd(loader, host->variables, vendors);
	} else if (api == API_OPENCL && *built_in(file, "OCL_ICD_VENDORS")) {
		loader->kind = LOADER_KHRONOS;
		discover_khronos(loader, host->variables, vendors);
	} else {
		loader->kind = LOADER_OTHER;
	}
}
