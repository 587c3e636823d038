/* Searches the disk for libraries and for drivers that nobody registered. */
#include <string.h>

#include "host/host.h"
#include "host/manifest.h"
#include "util/file.h"

#define SYSTEM_DIRECTORIES "/usr/lib/*-linux-gnu* /usr/lib64 /usr/lib /lib64 /lib"

/* Where drivers get installed or injected without the dynamic linker being told. */
static const char off_path_directories[] =
	"/usr/lib/*-linux-gnu*/nvidia/current /usr/lib/*-linux-gnu*/nvidia /usr/lib*/nvidia* "
	"/usr/lib/*-linux-gnu*/intel-opencl /usr/lib*/intel-opencl /usr/local/lib* /usr/local/*/lib* "
	"/opt/*/lib* /opt/*/opencl/lib /opt/intel/oneapi/compiler/latest/lib /.singularity.d/libs "
	"/usr/lib/wsl/lib /run/opengl-driver/lib /run/nvidia/driver/usr/lib/*-linux-gnu*";

static const char *const manifest_places[] = {
	[API_EGL] =
		"/etc/glvnd/egl_vendor.d/*.json /usr/share/glvnd/egl_vendor.d/*.json "
		"/usr/local/share/glvnd/egl_vendor.d/*.json /usr/local/*/share/glvnd/egl_vendor.d/*.json "
		"/opt/*/share/glvnd/egl_vendor.d/*.json /run/opengl-driver/share/glvnd/egl_vendor.d/*.json",
	[API_OPENCL] =
		"/etc/OpenCL/vendors/*.icd /usr/local/etc/OpenCL/vendors/*.icd "
		"/opt/*/etc/OpenCL/vendors/*.icd /run/opengl-driver/etc/OpenCL/vendors/*.icd",
};

/* The system's directories are too large to look into every file. */
static const char *const driver_names[] = {
	[API_EGL] = "lib*EGL*.so* lib*egl*.so*",
	[API_OPENCL] =
		"lib*OpenCL*.so* lib*opencl*.so* lib*ocl*.so* libigdrcl.so* lib*icd*.so* libmali*.so*",
};

static void add_matches(struct texts *paths, const char *patterns)
{
	FOR_EACH (pattern, text_split(patterns, " ")) {
		FOR_EACH (path, file_glob(pattern)) {
			texts_add(paths, path);
		}
	}
}

static struct texts own_directories(const struct host *host)
{
	return text_split(variables_text(host->variables, "LD_LIBRARY_PATH"), ":;");
}

static struct texts linker_directories(const struct host *host)
{
	struct texts directories = own_directories(host);
	struct texts files = {0};
	add_matches(&files, "/etc/ld.so.conf /etc/ld.so.conf.d/*.conf");
	FOR_EACH (file, files) {
		FOR_EACH (line, text_split(file_text(file), "\n")) {
			texts_add(&directories, *line == '/' ? text_trim(line) : "");
		}
	}
	add_matches(&directories, SYSTEM_DIRECTORIES);
	return directories;
}

/* The linker's directories come first; returns how many of them there are. Each is listed once. */
static size_t all_directories(const struct host *host, struct texts hints,
			      struct texts *directories)
{
	struct texts candidates = linker_directories(host);
	size_t linker_count = candidates.len;
	FOR_EACH (hint, hints) {
		texts_add(&candidates, hint);
	}
	add_matches(&candidates, off_path_directories);
	if (host_is(host, "conda")) {
		texts_add(&candidates,
			  text_format("%s/lib", variables_text(host->variables, "CONDA_PREFIX")));
	}
	struct texts seen = {0};
	size_t on_path = 0;
	for (size_t i = 0; i < candidates.len; i++) {
		const char *real = file_real_path(candidates.at[i]);
		if (*real && !texts_has(seen, real)) {
			PUSH(seen, real);
			PUSH(*directories, candidates.at[i]);
			on_path += i < linker_count;
		}
	}
	return on_path;
}

static void add_copy(struct library_file_list *copies, const char *path, bool on_path)
{
	const char *real = file_real_path(path);
	FOR_EACH (copy, *copies) {
		real = text_is(copy->real_path, real) ? "" : real;
	}
	if (*real) {
		struct library_file *copy = RECORD_NEW(library_file);
		*copy = (struct library_file){path, real, elf_defect(path), on_path,
					      path_is_trusted(path)};
		PUSH(*copies, copy);
	}
}

struct library_file_list libraries_find(const struct host *host, const char *name,
					struct texts hints)
{
	struct library_file_list copies = {0};
	struct texts directories = {0};
	size_t on_path = all_directories(host, hints, &directories);
	if (strchr(name, '/')) {
		add_copy(&copies, name, true);
	}
	add_matches(&directories, "/usr/lib/*-linux-gnu*/*/ /usr/lib64/*/");
	for (size_t i = 0; i < directories.len; i++) {
		const char *directory = directories.at[i];
		add_copy(&copies,
			 text_format("%s%s%s", directory, text_ends(directory, "/") ? "" : "/",
				     path_base(name)),
			 i < on_path && !strchr(name, '/'));
	}
	return copies;
}

bool library_is_on_path(const struct host *host, const char *name)
{
	FOR_EACH (directory, linker_directories(host)) {
		const char *path = text_format("%s/%s", directory, name);
		if (file_exists(path)) {
			return !*elf_defect(path);
		}
	}
	return false;
}

/* "libpocl" for /usr/lib/libpocl.so.2.10.0. */
static const char *stem(const char *path)
{
	const char *name = path_base(path);
	const char *end = strstr(name, ".so");
	return end ? text_cut(name, (size_t)(end - name)) : name;
}

static bool is_driver(const char *path, enum api_id api)
{
	if (api == API_EGL) {
		return elf_mentions(path, "__egl_Main") &&
		       !text_starts(path_base(path), "libEGL.so");
	}
	/* A loader has that name itself, and a client of OpenCL needs it. */
	return (elf_mentions(path, "clGetExtensionFunctionAddress") ||
		elf_mentions(path, "clIcdGetPlatformIDsKHR")) &&
	       !elf_mentions(path, api_loader(API_OPENCL));
}

static void add_manifest_strays(struct unregistered_driver_list *strays, struct texts *known,
				const struct host *host, enum api_id api)
{
	struct texts manifests = {0};
	add_matches(&manifests, manifest_places[api]);
	FOR_EACH (path, manifests) {
		const struct driver *driver =
			manifest_read(path, api == API_EGL ? LOADER_GLVND : LOADER_KHRONOS);
		const char *name = driver->library->name;
		struct library_file_list copies =
			driver->flaw || texts_has(*known, stem(name))
				? (struct library_file_list){0}
				: libraries_find(host, name, (struct texts){0});
		if (copies.len && !*copies.at[0]->defect && copies.at[0]->on_path) {
			struct unregistered_driver *stray = RECORD_NEW(unregistered_driver);
			*stray = (struct unregistered_driver){copies.at[0]->path, path, true,
							      copies.at[0]->trusted &&
								      path_is_trusted(path)};
			PUSH(*strays, stray);
			PUSH(*known, stem(name));
		}
	}
}

struct unregistered_driver_list libraries_find_strays(const struct host *host,
						      const struct loader *loader, enum api_id api)
{
	struct texts known = {0};
	struct texts seen = {0};
	FOR_EACH (driver, loader->drivers) {
		/* A manifest with a wrong path, or a name whose link was never made, registers
		 * nothing. */
		const struct library *library = driver->library;
		const char *name = library->name;
		bool absent = *library->error && text_is(library_blamed(library), name) &&
			      !library->files.len;
		if (!absent && (*name != '/' || file_exists(name))) {
			texts_add(&known, stem(name));
		}
		texts_add(&seen, driver->library->path);
	}
	struct unregistered_driver_list strays = {0};
	add_manifest_strays(&strays, &known, host, api);

	struct texts directories = {0};
	size_t on_path = all_directories(host, (struct texts){0}, &directories);
	struct texts own = own_directories(host);
	for (size_t i = 0; i < directories.len; i++) {
		bool is_own = texts_has(own, directories.at[i]) &&
			      !text_matches(directories.at[i], SYSTEM_DIRECTORIES);
		FOR_EACH (path, file_list(directories.at[i],
					  is_own ? "*.so *.so.*" : driver_names[api])) {
			/* Of several names for one file, the soname is the one that an upgrade
			 * keeps. */
			bool has_soname = text_ends(path, ".so") &&
					  file_glob(text_format("%s.[0-9]", path)).len;
			if (has_soname || texts_has(known, stem(path)) ||
			    texts_has(seen, file_real_path(path))) {
				continue;
			}
			PUSH(seen, file_real_path(path));
			if (is_driver(path, api)) {
				struct unregistered_driver *stray = RECORD_NEW(unregistered_driver);
				*stray = (struct unregistered_driver){path, "", i < on_path,
								      path_is_trusted(path)};
				PUSH(strays, stray);
			}
		}
	}
	return strays;
}
