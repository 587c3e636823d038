/* What can be told of a command from its file. */
#pragma once

#include "util/text.h"

/* The real path of the file that execvp would run, or "". `search_path` may be NULL. */
const char *executable_find(const char *name, const char *search_path);
/* Whether it, or its interpreter, is for another architecture, and so cannot load the module. */
bool executable_is_foreign(const char *path);
/* Why it would not load the module, as in "is statically linked"; "" if nothing shows. */
const char *executable_obstacle(const char *path);
