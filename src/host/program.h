/* The libraries that a program finds before the system's, as those of a conda environment are. */
#pragma once

#include "report/host.h"

/* Makes a directory one of the program's own, if it holds a loader or a C++ runtime. */
void program_add_directory(struct host *host, const char *directory);
/* Those of the active conda environment. */
void program_use_environment(struct host *host);
/*
 * Those in the run path of a command, of its interpreter, or of the program that it wraps; failing
 * that, the environment's.
 */
void program_use_command(struct host *host, char *const *command);
