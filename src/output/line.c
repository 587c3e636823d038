/* One line of ASCII, at most 80 bytes with its newline, for health checks. */
#include <string.h>

#include "output/output.h"
#include "util/escape.h"

#define MAX_LINE 79

void write_line(const struct sink *sink, const struct report *report)
{
	unsigned required = report->request->required;
	const char *line = text_format("PASS %s", caps_join(required, ","));
	if (!report->ok) {
		line = text_format(
			"FAIL %s",
			caps_join(required & ~verdicts_with(report->capabilities, STATUS_PASS),
				  ","));
	}
	if (!report->ok && report->findings.len) {
		line = text_format("%s: %s: %s", line, report->findings.at[0]->id,
				   report->findings.at[0]->summary);
	}
	line = escape_ascii(line);
	fprintf(sink->file, "%s\n",
		strlen(line) > MAX_LINE ? text_format("%.*s...", MAX_LINE - 3, line) : line);
}
