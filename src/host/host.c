/* The user, the system, the setting, the limits and the variables. */
#include "host/host.h"

#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "report/knowledge.h"
#include "util/file.h"

static const char *variable(const char *name)
{
	return text_or(getenv(name), "");
}

static struct variables read_variables(void)
{
	struct variables variables = {0};
	for (char **entry = environ; *entry; entry++) {
		const char *equals = strchr(*entry, '=');
		const char *name = text_cut(*entry, equals ? (size_t)(equals - *entry) : 0);
		if (variable_is_recorded(name)) {
			variables = variables_with(variables, name, equals + 1);
		}
	}
	return variables;
}

static void read_user(struct host *host)
{
	host->uid = (int)geteuid();
	host->home = variable("HOME");
	host->user = variable("USER");
	/* The file itself, because a name service may go to the network. */
	FILE *users = fdopen(file_open("/etc/passwd"), "r");
	for (const struct passwd *user; users && (user = fgetpwent(users));) {
		if (user->pw_uid == geteuid()) {
			host->user = text_copy(user->pw_name);
			host->home = text_or(host->home, text_copy(user->pw_dir));
			break;
		}
	}
	if (users) {
		fclose(users);
	}
	gid_t groups[256];
	int count = getgroups(COUNT(groups), groups);
	texts_add(&host->groups, text_format("%u", getegid()));
	for (int i = 0; i < count; i++) {
		texts_add(&host->groups, text_format("%u", groups[i]));
	}
}

static void read_system(struct host *host)
{
	struct utsname names;
	if (uname(&names) == 0) {
		host->name = text_copy(names.nodename);
		host->kernel = text_copy(names.release);
		host->machine = text_copy(names.machine);
	}
	const char *release = text_replace(file_text("/etc/os-release"), "\"", "");
	host->system = text_field(release, "PRETTY_NAME=");
	host->system_ids =
		text_append(text_field(release, "ID="), " ", text_field(release, "ID_LIKE="));
}

static void add_setting(struct host *host, const char *name, bool applies)
{
	host->settings = text_append(host->settings, " ", applies ? name : "");
}

static bool dev_is_the_kernels(void)
{
	bool devtmpfs = false;
	FOR_EACH (mount, text_split(file_read("/proc/self/mounts", 1 << 22).bytes, "\n")) {
		if (text_has(mount, " /dev ")) {
			devtmpfs = text_has(mount, " /dev devtmpfs ");
		}
	}
	return devtmpfs;
}

static void read_settings(struct host *host)
{
	bool kubernetes = *variable("KUBERNETES_SERVICE_HOST");
	bool apptainer = *variable("APPTAINER_CONTAINER") || *variable("SINGULARITY_CONTAINER") ||
			 file_exists("/.singularity.d");
	bool podman = file_exists("/run/.containerenv") || text_is(variable("container"), "podman");
	bool docker = !kubernetes && !apptainer && !podman &&
		      (file_exists("/.dockerenv") || text_is(variable("container"), "docker"));
	add_setting(host, "container",
		    kubernetes || apptainer || podman || docker || *variable("container"));
	host->private_dev = host_is(host, "container") || !dev_is_the_kernels();
	add_setting(host, "docker", docker);
	add_setting(host, "podman", podman);
	add_setting(host, "kubernetes", kubernetes);
	add_setting(host, "apptainer", apptainer);
	add_setting(host, "slurm", *variable("SLURM_JOB_ID"));
	add_setting(host, "wsl2", file_exists("/dev/dxg") || text_has(host->kernel, "WSL2"));
	add_setting(host, "conda", *variable("CONDA_PREFIX"));
	add_setting(host, "nix",
		    *variable("IN_NIX_SHELL") || text_has(variable("PATH"), "/nix/store/") ||
			    text_has_word(host->system_ids, "nixos"));
	add_setting(host, "mig",
		    text_has(variable("CUDA_VISIBLE_DEVICES"), "MIG-") ||
			    text_has(variable("NVIDIA_VISIBLE_DEVICES"), "MIG-") ||
			    file_glob("/proc/driver/nvidia/capabilities/gpu*/mig/gi*").len);
}

static int limit_in(rlim_t limit, rlim_t unit)
{
	return limit / unit >= INT_MAX ? 0 : (int)(limit / unit);
}

static void read_limits(struct host *host)
{
	struct rlimit limit;
	if (getrlimit(RLIMIT_AS, &limit) == 0) {
		host->address_space_kib = limit_in(limit.rlim_cur, 1024);
		/* Being root does not tell: a container may lack the capability. */
		bool may_lift = host->address_space_kib && limit.rlim_cur == limit.rlim_max &&
				setrlimit(RLIMIT_AS,
					  &(struct rlimit){limit.rlim_cur, RLIM_INFINITY}) == 0 &&
				setrlimit(RLIMIT_AS, &limit) == 0;
		host->address_space_max_kib = may_lift ? 0 : limit_in(limit.rlim_max, 1024);
	}
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		host->open_files = limit_in(limit.rlim_cur, 1);
	}
	if (getrlimit(RLIMIT_NPROC, &limit) == 0) {
		host->processes = limit_in(limit.rlim_cur, 1);
	}
}

static void read_conda(struct host *host)
{
	const char *const names[] = {"libEGL.so.1", "libOpenCL.so.1", "libstdc++.so.6"};
	for (size_t i = 0; host_is(host, "conda") && i < COUNT(names); i++) {
		const char *path = text_format("%s/lib/%s", variable("CONDA_PREFIX"), names[i]);
		if (file_exists(path) && path_is_trusted(path)) {
			PUSH(host->conda_libraries, path);
		}
	}
}

static bool is_private_or_free(const char *path)
{
	struct stat info;
	if (lstat(path, &info) != 0) {
		const char *parent = path_directory(path);
		/* ~/.cache itself may have to be made. */
		return access(text_ends(parent, "/.cache") && !file_exists(parent)
				      ? path_directory(parent)
				      : parent,
			      W_OK) == 0;
	}
	return S_ISDIR(info.st_mode) && info.st_uid == geteuid() && !(info.st_mode & 077) &&
	       access(path, W_OK) == 0;
}

static const char *find_fix_directory(void)
{
	const char *shared = text_format("egldoctor-%u", geteuid());
	const char *const places[][2] = {
		{variable("XDG_CACHE_HOME"), "egldoctor"},
		{variable("HOME"), ".cache/egldoctor"},
		{variable("XDG_RUNTIME_DIR"), "egldoctor"},
		{variable("TMPDIR"), shared},
		{"/tmp", shared},
		{"/dev/shm", shared},
	};
	for (size_t i = 0; i < COUNT(places); i++) {
		const char *path = text_format("%s/%s", places[i][0], places[i][1]);
		/* The path goes into colon-separated lists. */
		if (*places[i][0] == '/' && !strpbrk(path, ":;") && is_private_or_free(path)) {
			return path;
		}
	}
	return "";
}

struct host *host_with(const struct host *host, const struct change *change)
{
	struct host *changed = memcpy(NEW(struct host), host, sizeof(*host));
	changed->variables = (struct variables){0};
	FOR_EACH (entry, variables_merge(host->variables, change->env)) {
		if (entry->value) {
			PUSH(changed->variables, entry);
		}
	}
	if (change->address_space_kib >= 0) {
		changed->address_space_kib = change->address_space_kib;
	}
	return changed;
}

struct host *host_read(void)
{
	struct host *host = RECORD_NEW(host);
	host->variables = read_variables();
	read_user(host);
	read_system(host);
	read_settings(host);
	read_limits(host);
	read_conda(host);
	host_read_cards(host);
	host->fix_directory = find_fix_directory();
	return host;
}
