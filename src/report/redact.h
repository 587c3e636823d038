#pragma once

#include "report/report.h"

/* Replaces the host name, user name, home path and UUIDs throughout. Equal ones stay equal. */
void report_redact(struct report *report);
