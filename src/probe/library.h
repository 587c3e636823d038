/* Asks the dynamic linker and the kernel what the loaders and drivers keep to themselves. */
#pragma once

#include "probe/probe.h"

task_function task_open_node, task_library;
/* The listing of an API that has one device, whatever the machine is. */
task_function task_list_one;

/* What is known of a library that dlopen returned, or refused if `handle` is NULL. */
struct library *library_describe(const char *name, void *handle);
/* The libraries that drivers asked for during this task, under LD_DEBUG, and did not get. */
struct library_list library_failed_requests(void);
