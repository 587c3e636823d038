/* What the parts of a survey have in common. */
#pragma once

#include "diagnose/verdict.h"
#include "run/pool.h"
#include "run/survey.h"

/* Jobs are counted in groups; the plan moves on when a group has none left. */
enum group {
	GROUP_FIND_EGL = API_EGL,
	GROUP_FIND_CL = API_OPENCL,
	GROUP_CUDA,
	GROUP_RENDER,
	GROUP_COMPUTE,
	GROUP_SHARE,
	GROUP_OTHER,
	GROUP_COUNT,
};

/* Drivers that load together: all of a side's, or one alone if they cannot. */
struct scope {
	enum api_id api;
	struct driver *driver; /* NULL for all */
	struct change *change;
	struct lane *lane; /* the one that listed the devices */
	bool lane_taken;
	int count;
};

/* How to reach a display, platform or OpenCL device. */
struct seat {
	struct scope *scope;
	struct lane *lane;
	struct task task; /* with the fields that address it */
	struct device *display;
	struct platform *platform;
	struct device *processor;
	bool started;
};

struct errand;
typedef void errand_callback(struct errand *errand);

/* A job, and what the plan needs when it ends. */
struct errand {
	struct job job; /* first, so that the pool's pointer is ours too */
	struct survey *survey;
	enum group group;
	errand_callback *callback;
	void *target;
};

struct pair {
	struct seat *gl;
	struct seat *cl;
	const struct row *row;
	struct lane *lane;
	bool matched;
	bool needs_route;
	bool routed;
	const struct attempt *winner; /* the gl-sharing attempt that passed */
	size_t next_route;
};

struct survey {
	const struct request *request;
	const struct change *change;
	enum purpose purpose;
	unsigned wanted;
	struct result *result;
	struct LIST_OF(struct errand) errands;
	struct LIST_OF(struct seat) seats;
	struct LIST_OF(struct scope) scopes;
	struct LIST_OF(struct pair) pairs;
	struct LIST_OF(struct lane) lanes;
	struct step_list own_steps; /* those that no worker made */
	int pending[GROUP_COUNT];
	void (*on_rendered)(const struct machine *machine, void *data);
	void *on_rendered_data;
	bool ordinals_asked;
	bool displays_started;
	bool pairs_started;
};

struct lane *plan_lane(struct survey *survey, const struct change *more);
struct task plan_task(enum task_kind kind, enum api_id api, const char *subject);
struct errand *plan_submit(struct survey *survey, enum group group, struct lane *lane,
			   struct task task, errand_callback *callback, void *target);
void plan_cancel(struct errand *errand);
/* The device's own lane: the listing's lane for the first that asks, so that one GPU needs no more.
 */
struct lane *plan_seat_lane(struct survey *survey, struct seat *seat);
struct task plan_seat_task(const struct seat *seat, enum task_kind kind);

/* discover.c */
void plan_discover(struct survey *survey, enum api_id api);
void plan_cuda(struct survey *survey);
void plan_ordinals(struct survey *survey);
struct seat *plan_add_display(struct survey *survey, struct scope *scope, enum display_kind kind,
			      int slot);
/* Lists a driver's devices with no other driver registered. */
struct errand *plan_alone(struct survey *survey, enum api_id api, struct driver *driver,
			  enum group group);

/* prove.c, describe.c, share.c: each submits what has become possible, and may be called again. */
void plan_renders(struct survey *survey, const struct machine *machine);
void plan_computes(struct survey *survey, const struct machine *machine);
void plan_descriptions(struct survey *survey, const struct machine *machine, enum api_id api);
void plan_pairs(struct survey *survey, const struct machine *machine);
void plan_routes(struct survey *survey);
/* Records a finished render or info job's context on its display. */
void plan_keep_context(struct errand *errand);
/* Whether the survey needs GL and OpenCL in one process. */
bool plan_wants_both(const struct survey *survey);
