/* A survey plans the jobs of one result, and gathers their answers into it. */
#pragma once

#include "diagnose/machine.h"

enum purpose {
	PURPOSE_CHECK,       /* the capabilities that the request wants */
	PURPOSE_ROUTES,      /* the same, then every route, timed */
	PURPOSE_DEVICES,     /* who is who */
	PURPOSE_INFO,        /* the same, and every property */
	PURPOSE_DISPLAY,     /* only where the default display lands */
	PURPOSE_UNVERSIONED, /* only whether libEGL.so loads */
};

struct survey;

/* Submits the first jobs. The result is complete when pool_run has returned. */
struct survey *survey_start(const struct host *host, const struct request *request,
			    const struct change *change, enum purpose purpose);
/* Calls back once, when EGL's results are in, so that other work can overlap with OpenCL's. */
void survey_when_rendered(struct survey *survey,
			  void (*callback)(const struct machine *machine, void *data), void *data);
/* Submits the jobs that look into the failures of a finished survey; run the pool again. */
void survey_deepen(struct survey *survey);
struct result *survey_exam(struct survey *survey);
/* Lets its workers go. */
void survey_release(struct survey *survey);
