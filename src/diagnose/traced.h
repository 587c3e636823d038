/* The findings, verdict and tree of a report on a traced program. */
#pragma once

#include "diagnose/round.h"

/* `first` has been walked with the program's story. */
void traced_conclude(struct report *report, const struct round *first, const struct story *story);
