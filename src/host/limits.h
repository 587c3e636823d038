/* The limits on this process: its own, its user's and its cgroup's. */
#pragma once

#include "report/host.h"

void limits_read(struct host *host);
/* How many processes of the cgroup have been killed for memory so far, or -1. */
int limits_oom_kills(void);
/* The limit that leaves room for fewer than this many more threads, in words; or "". */
const char *limits_on_threads(const struct host *host, long needed);
