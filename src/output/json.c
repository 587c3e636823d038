#include <stdlib.h>
#include <string.h>

#include "output/output.h"
#include "util/fatal.h"

void write_json(const struct sink *sink, const struct report *report)
{
	/* The steps are most of a report. Written one at a time, they take a line each and no
	 * memory. */
	struct result *result = report->history->result;
	struct step_list steps = result->steps;
	result->steps.len = 0;
	json_t *rest = record_to_json(report_type(), report, ENCODING_TEXT);
	result->steps = steps;
	json_object_del(rest, "steps");
	json_object_set_new(rest, "steps", json_array());

	char *text = json_dumps(rest, JSON_STYLE | JSON_INDENT(2));
	json_decref(rest);
	if (!text) {
		fatal("out of memory");
	}
	fwrite(text, 1, (size_t)(strrchr(text, ']') - text), sink->file);
	free(text);
	for (size_t i = 0; i < steps.len; i++) {
		json_t *step = record_to_json(step_type(), steps.at[i], ENCODING_TEXT);
		fputs(i ? ",\n    " : "\n    ", sink->file);
		json_dumpf(step, sink->file, JSON_STYLE);
		json_decref(step);
	}
	fputs("\n  ]\n}\n", sink->file);
}
