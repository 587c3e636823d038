/* The properties of an EGL display and of its GL and GLES contexts, for `egldoctor info`. */
#pragma once

#include "probe/probe.h"

task_function task_egl_info;
