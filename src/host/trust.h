/* Decides whether a file that egldoctor found by itself may be loaded. */
#pragma once

#include <stdbool.h>

/* Whether it is outside the working directory, and no other user could have put it there. */
bool path_is_trusted(const char *path);
/* Whether no other user could replace a folder of ours in this directory. */
bool path_is_safe_parent(const char *directory);
