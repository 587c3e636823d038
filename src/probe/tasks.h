/* One function for each kind of task. Each loads and creates whatever it needs. */
#pragma once

#include "report/task.h"

typedef void task_function(const struct task *task, struct answer *answer);

task_function task_open_node, task_library;
task_function task_egl_load, task_egl_list, task_egl_identify, task_egl_cuda, task_render,
	task_egl_info;
task_function task_cl_load, task_cl_list, task_cl_platform, task_cl_identify, task_compute,
	task_cl_info;
task_function task_cuda_list, task_route;

/* What is known of a library that dlopen returned, or refused if `handle` is NULL. */
struct library *library_describe(const char *name, void *handle);
/* The libraries that drivers asked for during this traced task and did not get. */
struct library_list library_failed_requests(void);
