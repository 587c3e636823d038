/* The variables by which known programs choose a backend and an EGL device. */
#pragma once

#include "util/text.h"

/* The variables in which programs expect an EGL device index. */
struct texts applications_index_variables(void);
struct texts applications_variables(void);
bool applications_use(const char *variable);
