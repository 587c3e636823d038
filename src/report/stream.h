/* Reads reports as tools save them: one, many in a row, or an array, with any white space. */
#pragma once

#include "report/load.h"

/* Gets each report, or NULL and a complaint. What it is given is freed afterwards, unless `keep`.
 */
struct report_reader {
	void (*take)(void *data, struct report *report, const char *complaint);
	void *data;
	bool keep;
	char *buffer; /* from report_stream_buffer */
};

char *report_stream_buffer(void);
/* Each broken report is one complaint, and so is all else that is not a report. */
void report_stream_read(int fd, const struct report_reader *reader);
/* The one report in a file, or on stdin for "-". Exits with a message if there is none. */
struct report *report_open(const char *path);
/* Why input could not be read, from its errno. */
const char *report_read_error(int error);
