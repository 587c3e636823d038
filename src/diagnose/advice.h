/* Fixes that cannot be tried, worded for the distribution and the setting. */
#pragma once

#include "report/report.h"

enum package {
	PACKAGE_GLVND,
	PACKAGE_GLVND_DEVELOPMENT,
	PACKAGE_CL_LOADER,
	PACKAGE_MESA_EGL,
	PACKAGE_MESA_CL,
	PACKAGE_POCL,
	PACKAGE_INTEL_CL,
	PACKAGE_NVIDIA_EGL,
	PACKAGE_NVIDIA_CL,
};

/* Words the fix as installing the package. */
void advise_install(struct fix *fix, const struct host *host, enum package package);
/* The same for the driver of a GPU; a `vendor_id` of 0 is software. */
void advise_driver(struct fix *fix, const struct host *host, enum api_id api, int vendor_id);
/* How to pass a GPU into the container or job. `node` is its main node, or "". */
void advise_passing(struct fix *fix, const struct host *host, int vendor_id, const char *node);
void advise_group(struct fix *fix, const struct host *host, const struct node *node);
/* The command that writes one line to a file. */
const char *writing_command(const char *line, const char *path);
/* The command that registers a driver for every user. */
const char *registration_command(enum api_id api, const char *library);
/* The content of a manifest that names the library. */
const char *manifest_text(enum api_id api, const char *library);
