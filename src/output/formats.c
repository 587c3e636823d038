#include "output/output.h"

const struct format formats[] = {
	{"text", write_text, false},   {"json", write_json, false},
	{"junit", write_junit, false}, {"prometheus", write_prometheus, false},
	{"line", write_line, false},   {"markdown", write_markdown, true},
	{NULL, NULL, false},
};
