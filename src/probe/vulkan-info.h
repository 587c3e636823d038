/* The properties of a Vulkan device, for `egldoctor info`. */
#pragma once

#include "probe/probe.h"

task_function task_vulkan_info;
