/* What the kernel's files say of a GPU's memory and of the processes that use it. */
#pragma once

#include "report/result.h"

/* Adds the GPUs whose kernel driver shows its state in sysfs, and names each GPU's holders. */
void state_read(struct result *result);
