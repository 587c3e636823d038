#pragma once

#include "gpu/gpu.h"

/* What a report says of one GPU. */
struct gpu_summary *gpu_summarize(const struct gpu_set *set, const struct gpu *gpu);
