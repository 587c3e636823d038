/* Joins what the kernel and each API list into GPUs. The kernel's cards are the ground truth. */
#pragma once

#include "gpu/gpu.h"

struct gpu_set *gpu_set_new(const struct result *result, const struct request *request);
