#include "diagnose/advice.h"

#include <string.h>

#include "util/escape.h"

/* Each with its packages in the order of `enum package`. SERIES stands for NVIDIA's major version.
 */
static const struct distribution {
	const char *id;
	const char *install;
	const char *packages[PACKAGE_NVIDIA_CL + 1];
} distributions[] = {
	{"ubuntu",
	 "apt-get install",
	 {"libegl1", "libegl-dev", "ocl-icd-libopencl1", "libegl-mesa0 libgl1-mesa-dri",
	  "mesa-opencl-icd", "pocl-opencl-icd", "intel-opencl-icd", "libnvidia-gl-SERIES",
	  "libnvidia-compute-SERIES"}},
	{"debian",
	 "apt-get install",
	 {"libegl1", "libegl-dev", "ocl-icd-libopencl1", "libegl-mesa0 libgl1-mesa-dri",
	  "mesa-opencl-icd", "pocl-opencl-icd", "intel-opencl-icd", "libegl-nvidia0",
	  "nvidia-opencl-icd"}},
	{"fedora",
	 "dnf install",
	 {"libglvnd-egl", "libglvnd-devel", "ocl-icd", "mesa-libEGL mesa-dri-drivers",
	  "mesa-libOpenCL", "pocl", "intel-opencl", "nvidia-driver-libs", "nvidia-driver-cuda"}},
	{"suse",
	 "zypper install",
	 {"libglvnd", "libglvnd-devel", "libOpenCL1", "Mesa-libEGL1 Mesa-dri",
	  "Mesa-libRusticlOpenCL", "pocl", "intel-opencl", "nvidia-gl-G06", "nvidia-compute-G06"}},
	{"arch",
	 "pacman -S",
	 {"libglvnd", "libglvnd", "ocl-icd", "mesa", "opencl-mesa", "pocl", "intel-compute-runtime",
	  "nvidia-utils", "opencl-nvidia"}},
};

static const char *const package_titles[] = {
	"glvnd",
	"glvnd's development files",
	"an OpenCL ICD loader",
	"Mesa",
	"Mesa's OpenCL driver (or ROCm)",
	"PoCL, an OpenCL driver for the CPU",
	"Intel's OpenCL runtime",
	"NVIDIA's graphics libraries",
	"NVIDIA's OpenCL library",
};

static const char *as_root(const struct host *host, const char *command)
{
	return host->uid == 0 ? command : text_format("sudo %s", command);
}

void advise_install(struct fix *fix, const struct host *host, enum package package)
{
	const struct distribution *distribution = NULL;
	for (size_t i = 0; !distribution && i < COUNT(distributions); i++) {
		distribution = text_has_word(host->system_ids, distributions[i].id)
				       ? &distributions[i]
				       : NULL;
	}
	const char *series =
		text_or(text_cut(host->nvidia_version, strspn(host->nvidia_version, "0123456789")),
			"SERIES");
	fix->commands = (struct texts){0};
	fix->text = text_format("Install %s%s.", package_titles[package],
				host_is(host, "container") ? " in the image" : "");
	if (!distribution) {
		return;
	}
	const char *names = text_replace(distribution->packages[package], "SERIES", series);
	bool is_loader = package == PACKAGE_GLVND || package == PACKAGE_CL_LOADER;
	if (is_loader && host->uid != 0 && text_starts(distribution->install, "apt-get")) {
		fix->text = text_format(
			"Unpack %s in your home, as below, or have root run: apt-get install %s",
			package_titles[package], names);
		PUSH(fix->commands, text_format("apt-get download %s%s", names,
						package == PACKAGE_GLVND ? " libglvnd0" : ""));
		PUSH(fix->commands,
		     text_format("for p in %s_*.deb%s; do dpkg -x \"$p\" ~/.local/loaders; done",
				 names, package == PACKAGE_GLVND ? " libglvnd0_*.deb" : ""));
		PUSH(fix->commands,
		     "export LD_LIBRARY_PATH=\"$(echo ~/.local/loaders/usr/lib/*-linux-gnu)${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"");
		return;
	}
	PUSH(fix->commands, as_root(host, text_format("%s %s", distribution->install, names)));
}

static void advise_nvidia(struct fix *fix, const struct host *host, enum api_id api)
{
	const char *capability = api == API_EGL ? "graphics" : "compute";
	const char *asked = variables_text(host->variables, "NVIDIA_DRIVER_CAPABILITIES");
	const char *version = text_or(host->nvidia_version, "VERSION");
	fix->commands = (struct texts){0};
	if (host_is(host, "wsl2")) {
		fix->text =
			api == API_OPENCL
				? "NVIDIA supplies no OpenCL driver for WSL2. Use CUDA, PoCL, or native Linux."
				: "Under WSL2, GL reaches the GPU through Mesa's d3d12 driver. Install Mesa.";
	} else if (host_is(host, "apptainer")) {
		fix->text =
			"Start the container with --nv. If you did, the host lacks the library or nvliblist.conf omits it.";
		PUSH(fix->commands,
		     "apptainer exec --nv --bind /usr/share/glvnd,/etc/OpenCL IMAGE COMMAND");
	} else if (host_is(host, "container") && !text_has(asked, capability) &&
		   !text_is(asked, "all")) {
		fix->text = text_format(
			"Start the container with the %s capability; never install the driver inside it.",
			capability);
		PUSH(fix->commands,
		     host_is(host, "kubernetes")
			     ? "kubectl set env deployment/NAME NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics"
			     : text_format(
				       "%s -e NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics IMAGE",
				       host_is(host, "podman")
					       ? "podman run --device nvidia.com/gpu=all"
					       : "docker run --gpus all"));
	} else if (host_is(host, "container")) {
		fix->text = text_format(
			"The container asks for %s, so the host lacks this part of driver %s, or its container "
			"toolkit is too old to pass it in. Mend it on the host.",
			capability, version);
	} else {
		advise_install(fix, host, api == API_EGL ? PACKAGE_NVIDIA_EGL : PACKAGE_NVIDIA_CL);
		fix->text = text_format(
			"Without root: run NVIDIA-Linux-%s-%s.run --extract-only, run ldconfig -n on its folder, add "
			"that to LD_LIBRARY_PATH, and run egldoctor env. With root, install exactly version %s.",
			host->machine, version, version);
	}
}

void advise_driver(struct fix *fix, const struct host *host, enum api_id api, int vendor_id)
{
	if (vendor_id == VENDOR_NVIDIA ||
	    (host_is(host, "wsl2") && vendor_id == 0 && api == API_OPENCL)) {
		advise_nvidia(fix, host, api);
	} else if (api == API_EGL) {
		advise_install(fix, host, PACKAGE_MESA_EGL);
	} else if (vendor_id) {
		advise_install(fix, host,
			       vendor_id == VENDOR_INTEL ? PACKAGE_INTEL_CL : PACKAGE_MESA_CL);
	} else {
		advise_install(fix, host, PACKAGE_POCL);
	}
}

void advise_passing(struct fix *fix, const struct host *host, int vendor_id, const char *node)
{
	bool nvidia = vendor_id == VENDOR_NVIDIA;
	const char *device = text_format(
		"--device %s%s", escape_shell(text_or(node, "/dev/dri")),
		vendor_id == VENDOR_AMD && !text_is(node, "/dev/kfd") ? " --device /dev/kfd" : "");
	const char *command = "";
	if (host_is(host, "kubernetes")) {
		fix->text = text_format("Give the pod a GPU under resources.limits%s.",
					nvidia ? ": nvidia.com/gpu: 1" : "");
	} else if (host_is(host, "slurm")) {
		command = "srun --gres=gpu:1 COMMAND";
	} else if (host_is(host, "apptainer")) {
		command = nvidia ? "apptainer exec --nv IMAGE COMMAND"
				 : "apptainer exec --bind /dev/dri IMAGE COMMAND";
	} else if (host_is(host, "podman")) {
		command = text_format("podman run %s IMAGE",
				      nvidia ? "--device nvidia.com/gpu=all" : device);
	} else if (host_is(host, "container")) {
		command = text_format("docker run %s IMAGE",
				      nvidia ? "--gpus all -e NVIDIA_DRIVER_CAPABILITIES=all"
					     : device);
	}
	texts_add(&fix->commands, command);
}

void advise_group(struct fix *fix, const struct host *host, const struct node *node)
{
	const char *path = escape_shell(node->path);
	bool group_may =
		(node->mode & 060) == 060 && !texts_has(host->groups, text_format("%d", node->gid));
	if (!group_may || node->gid == 0) {
		fix->text =
			(node->mode & 006) == 006
				? "Its mode admits everyone, so a nodev mount or a security module refuses it."
				: "No group that a user could join may open it, so root has to change its mode or group.";
		texts_add(&fix->commands,
			  (node->mode & 006) == 006 ? "" : text_format("sudo chmod a+rw %s", path));
	} else if (host_is(host, "kubernetes")) {
		fix->text = text_format("Add %d to the pod's securityContext.supplementalGroups.",
					node->gid);
	} else if (host_is(host, "docker") || host_is(host, "podman")) {
		fix->text =
			"Start the container with the node's group, by number: names differ inside it.";
		texts_add(&fix->commands,
			  host_is(host, "podman")
				  ? "podman run --group-add keep-groups IMAGE"
				  : text_format("docker run --group-add %d IMAGE", node->gid));
	} else {
		fix->text = "Join the node's group, then log in again.";
		texts_add(&fix->commands,
			  text_format(
				  "sudo usermod -aG %s %s",
				  escape_shell(text_or(node->group, text_format("%d", node->gid))),
				  *host->user ? escape_shell(host->user) : "USER"));
	}
}

const char *manifest_text(enum api_id api, const char *library)
{
	if (api == API_OPENCL) {
		return text_format("%s\n", library);
	}
	/* Not through the JSON library: glvnd takes the bytes of a path as they are, UTF-8 or not.
	 */
	return text_format(
		"{\"file_format_version\":\"1.0.0\",\"ICD\":{\"library_path\":\"%s\"}}\n",
		text_replace(text_replace(library, "\\", "\\\\"), "\"", "\\\""));
}

const char *writing_command(const char *line, const char *path)
{
	/* The echo of some shells would take a backslash for an escape. */
	return text_format("%s %s > %s", strchr(line, '\\') ? "printf '%s\\n'" : "echo",
			   escape_shell(text_trim(line)), escape_shell(path));
}

const char *registration_command(enum api_id api, const char *library)
{
	const char *name = path_base(library);
	name = text_has(name, "nvidia") ? "nvidia" : text_cut(name, strcspn(name, "."));
	const char *path = api == API_EGL
				   ? text_format("/usr/share/glvnd/egl_vendor.d/10_%s.json", name)
				   : text_format("/etc/OpenCL/vendors/%s.icd", name);
	return text_format("mkdir -p %s && %s", path_directory(path),
			   writing_command(manifest_text(api, library), path));
}
