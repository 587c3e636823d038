/* The decision tree at work on one result: the questions that it asked, and the causes that it
 * found.
 */
#pragma once

#include "diagnose/catalogue.h"
#include "diagnose/verdict.h"

struct cause {
	enum finding_kind kind;
	enum api_id api;
	struct finding *finding;
	int round; /* how many fixes had to be made before it showed */
};

struct cause_list LIST_OF(struct cause);

/* One walk down the tree: why one side fails on one row, or with no row at all. */
struct walk {
	struct inquiry *inquiry;
	const struct row *row;
	enum api_id api;
	unsigned
		blocks; /* the capabilities that fail with it; none if nothing depends on the row */
	struct line_list questions;
	struct cause *cause; /* the first that was found */
};

struct inquiry {
	const struct machine *machine;
	const struct result *result;
	const struct host *host;
	unsigned failed; /* capabilities */
	struct cause_list causes;
	struct LIST_OF(struct walk) walks;
};

struct inquiry *inquiry_run(const struct result *result, const struct request *request);
const struct walk *inquiry_walk(const struct inquiry *inquiry, const struct row *row,
				enum api_id api);

/* Records a question with its answer and evidence, and returns the answer. */
bool ask(struct walk *walk, const char *question, bool answer, const char *evidence);
/* A new cause, with the catalogue's advice as its fix. */
struct cause *cause_new(enum finding_kind kind, enum api_id api, const char *subject,
			const char *summary);
struct cause *causes_find(struct cause_list causes, enum finding_kind kind, const char *subject);
/* Adds a finding that blocks nothing. One fault is one finding: the same kind and subject merge. */
struct finding *remark(struct inquiry *inquiry, enum finding_kind kind, enum api_id api,
		       const char *subject, const char *format, ...) PRINTF(5);
/* Adds a finding as the walk's cause. */
struct finding *conclude(struct walk *walk, enum finding_kind kind, const char *subject,
			 const char *format, ...) PRINTF(4);
void add_evidence(struct finding *finding, const char *format, ...) PRINTF(2);
/* The call, its error, and what the driver said about it. */
void add_step_evidence(struct finding *finding, const struct step *step);
/* Concludes that a driver crashed, hung or exited in this step. */
struct finding *conclude_death(struct walk *walk, const char *driver, const struct step *step);

/* Concludes that this step fails only because GL and OpenCL are in one process. */
struct finding *conclude_clash(struct walk *walk, const struct platform *platform,
			       const struct step *step);

/* The branches of the tree. Those that return bool say whether they found a cause. */
bool branch_loader(struct walk *walk);
bool branch_split(struct walk *walk);
bool branch_nodes(struct walk *walk);
bool branch_drivers(struct walk *walk);
bool branch_companions(struct walk *walk);
/* An address space limit that no trial could lift, and so remains a guess. */
bool branch_limit(struct walk *walk);
void branch_no_device(struct walk *walk);
void branch_no_gpu(struct walk *walk);
void branch_display(struct walk *walk, const struct device *display);
void branch_processor(struct walk *walk, const struct device *processor);
void branch_sharing(struct walk *walk);
void check_warnings(struct inquiry *inquiry);
/* Reports a registered driver that the loader drops. Returns false if it keeps it. */
bool explain_dropped_driver(struct walk *walk, const struct driver *driver);

/* The driver library behind a device, or "" where it is not known. */
const char *display_library(const struct result *result, const struct device *display);
/* The walk's own device, or NULL. Mesa also lists GPUs that it cannot drive; those do not count. */
const struct device *walk_display(const struct walk *walk);
const struct device *walk_processor(const struct walk *walk);
/* Whether a driver of this name could be the one for the walk's row. */
bool walk_may_use(const struct walk *walk, const char *library);
/* The plain gl-sharing attempt that says most about a row, or about software if it is NULL. */
const struct attempt *telling_attempt(const struct machine *machine, const struct row *row);
/* "opaque-fd, exported by CUDA". */
const char *attempt_route_label(const struct attempt *attempt);
/* "with a pbuffer". */
const char *attempt_variant_label(const struct attempt *attempt);
