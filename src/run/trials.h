/* Shows causes by changing one thing and running again in fresh workers. */
#pragma once

#include "report/report.h"

/*
 * Tries remedies on the history's exam, keeps the best, and goes on from there
 * until nothing helps. `base` is in force throughout, and is no part of any fix.
 */
void trials_mend(struct history *history, const struct request *request, const struct change *base);
/* Tries changes for the warnings that have one. `thorough` also tries the mere absence of a window
 * system. */
void trials_for_warnings(struct report *report, bool thorough);
