#include "output/output.h"

void write_json(const struct sink *sink, const struct report *report)
{
	sink_json(sink, record_to_json(&report_type, report, ENCODING_TEXT));
}

const struct format formats[] = {
	{"text", write_text, false},   {"json", write_json, false},
	{"junit", write_junit, false}, {"prometheus", write_prometheus, false},
	{"line", write_line, false},   {"markdown", write_markdown, true},
	{NULL, NULL, false},
};
