/* Reads the machine from files and variables. Nothing here loads a driver or opens a node. */
#pragma once

#include "report/change.h"

/* Call it before any driver runs: run as root, a driver may create device nodes. */
struct host *host_read(void);
/* The change that gives a child of this process the host's variables and limit. */
struct change *host_as_change(const struct host *host);
/* The same machine as a process with this change would see it. It shares nothing that changes. */
struct host *host_with(const struct host *host, const struct change *change);
