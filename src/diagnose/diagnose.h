#pragma once

#include "report/report.h"

/* Fills in the verdicts, findings, GPUs and tree from the facts. It reads nothing but the report.
 */
void diagnose(struct report *report);

/* The verified changes of a diagnosed report, as one. */
struct change *report_verified_change(const struct report *report);
