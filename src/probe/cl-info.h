/* Reads the properties of an OpenCL platform or device, each with its own type. */
#pragma once

#include "probe/probe.h"

task_function task_cl_info;
