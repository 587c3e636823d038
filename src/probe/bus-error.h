#pragma once

#include "probe/wire.h"

/* A truncated library loads, and then faults. This notes whose pages it was before the worker dies.
 */
void bus_error_watch(struct current_call *current_call);
