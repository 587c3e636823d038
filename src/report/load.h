/* Opens saved reports. */
#pragma once

#include "report/report.h"

#define MAX_REPORT_MIB 8
#define MAX_REPORT_SIZE (MAX_REPORT_MIB << 20)

/* Call once, before any thread starts. */
void report_load_prepare(void);
/*
 * Parses the report at the start of the bytes, and sets *used to its length with
 * the white space after it. Returns NULL and sets *error if it is not one.
 */
struct report *report_parse(const char *bytes, size_t size, size_t *used, const char **error);
/* The one report in a file, or on stdin for "-". Exits with a message if there is none. */
struct report *report_open(const char *path);
/* Why input could not be read, from its errno. */
const char *report_read_error(int error);
