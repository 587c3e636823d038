/* Shows causes by changing one thing and running again in fresh workers. */
#pragma once

#include "report/report.h"

/*
 * Tries remedies on the history's result, keeps the best, and goes on from there
 * until nothing helps. `base` is in force throughout, and is no part of any fix.
 */
void trials_mend(struct history *history, const struct request *request, const struct change *base);
