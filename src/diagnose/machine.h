/* Joins what the kernel, EGL, OpenCL and CUDA each list into one row for each physical GPU. */
#pragma once

#include "report/report.h"

enum standing {
	STANDING_GIVEN,
	STANDING_SOFTWARE,
	STANDING_VIRTUAL,
	STANDING_LEFT_OUT, /* by the container or the job */
	STANDING_HIDDEN,   /* by CUDA_VISIBLE_DEVICES or its like */
};

struct row {
	struct gpu *gpu;
	const struct card *card;
	struct device_list displays;
	struct device_list processors;
	enum standing standing;
	const char *hidden_by;
	/* Whether the verdicts must hold on it: it is given, and --device does not rule it out. */
	bool counted;
	/*
	 * The rows whose EGL and OpenCL devices answer for this one: itself, or, where it has none,
	 * a row that could not be joined but may be the same GPU.
	 */
	const struct row *answers[2];
};

struct row_list LIST_OF(struct row);

struct machine {
	const struct result *result;
	const struct request *request;
	struct row_list rows;
	struct row_list counted;
	const struct row *selected; /* by --device */
};

enum relation {
	RELATION_SAME,
	RELATION_UNKNOWN,
	RELATION_DIFFERENT,
};

struct machine *machine_join(const struct result *result, const struct request *request);
/* Decides the standing of each joined row. */
void machine_judge_standing(struct machine *machine);

/* Identity is a PCI address, a UUID, a node or the driver's own CUDA ordinal: never a name. */
bool gpus_are_same(const struct gpu *a, const struct gpu *b);
enum relation row_relation(const struct row *a, const struct row *b);
/* What that is based on: "same UUID", "different PCI addresses". */
const char *row_relation_reason(const struct row *a, const struct row *b);
/* Never NULL for a device of the machine's result; NULL for a platform display. */
struct row *machine_display_row(const struct machine *machine, const struct device *display);
struct row *machine_processor_row(const struct machine *machine, const struct device *processor);
/* Whether --device leaves the row in the probe. */
bool machine_includes(const struct machine *machine, const struct row *row);
/* Whether the row has an EGL device, or for SIDE_CL an OpenCL device. */
bool row_has_device(const struct row *row, enum api_id api);
/* "NVIDIA H100 (0000:00:06.0)". */
const char *row_label(const struct row *row);
/* The node without which the GPU cannot be used at all, or NULL. */
const struct node *row_main_node(const struct machine *machine, const struct row *row);

/* Whether the text has the form of a --device selector. */
bool selector_is_valid(const char *selector);
bool selector_matches(const char *selector, const struct gpu *gpu);
