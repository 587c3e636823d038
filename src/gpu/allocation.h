/* Decides which GPUs are allocated to this process, and so must work. */
#pragma once

#include "gpu/gpu.h"

void allocation_judge(struct gpu_set *set);
