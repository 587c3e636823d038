#pragma once

#include "probe/vulkan.h"

/* Runs a compute shader on fresh data, and compares what comes back. */
bool vulkan_shader_prove(VkPhysicalDevice gpu);
