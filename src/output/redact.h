#pragma once

#include "report/report.h"

/* Takes names and UUIDs out of the facts, and diagnoses them again. */
void report_redact(struct report *report);
