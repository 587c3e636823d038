/* NVIDIA's management library, opened at run time: what state each GPU is in. */
#pragma once

#include "probe/probe.h"

task_function task_gpu_state;
