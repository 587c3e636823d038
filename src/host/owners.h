/* Which package owns a file, by dpkg's database. */
#pragma once

#include "report/host.h"

/* The package's name, or "". */
const char *owners_find(const char *path);
/* Records the package that owns the libraries of the running proprietary kernel module. */
void owners_find_driver(struct host *host);
