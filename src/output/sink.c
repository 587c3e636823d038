#include <string.h>

#include "output/output.h"
#include "util/escape.h"

#define MAX_COLUMNS 24

static const char *safe(const struct sink *sink, const char *text)
{
	return sink->utf8 ? escape_controls(text) : escape_ascii(text);
}

const char *sink_text(const struct sink *sink, enum tint tint, const char *text)
{
	static const char *const codes[] = {"", "1", "32", "1;31", "33", "2"};
	return sink->colour && tint && *text
		       ? text_format("\033[%sm%s\033[0m", codes[tint], safe(sink, text))
		       : safe(sink, text);
}

static int columns(const char *text)
{
	int count = 0;
	for (; *text; text++) {
		if (*text == '\033') {
			text = strchr(text, 'm');
		} else {
			count += ((unsigned char)*text & 0xc0) != 0x80;
		}
	}
	return count;
}

void sink_prose(const struct sink *sink, const char *prefix, const char *text)
{
	int indent = columns(prefix);
	int column = indent;
	fputs(prefix, sink->file);
	if (!sink->width) {
		fprintf(sink->file, "%s\n", safe(sink, text));
		return;
	}
	FOR_EACH (word, text_split(safe(sink, text), " ")) {
		if (column > indent && column + 1 + columns(word) > sink->width) {
			fprintf(sink->file, "\n%*s", indent, "");
			column = indent;
		}
		fprintf(sink->file, "%s%s", column > indent ? " " : "", word);
		column += (column > indent) + columns(word);
	}
	fputc('\n', sink->file);
}

struct texts *table_row(struct table *table)
{
	PUSH(*table, NEW(struct texts));
	return table->at[table->len - 1];
}

void sink_table(const struct sink *sink, const char *indent, struct table table)
{
	int widths[MAX_COLUMNS] = {0};
	FOR_EACH (row, table) {
		/* A row's last cell may run on without widening its column. */
		for (size_t i = 0; i + 1 < row->len && i < MAX_COLUMNS; i++) {
			int width = columns(safe(sink, row->at[i]));
			widths[i] = width > widths[i] ? width : widths[i];
		}
	}
	FOR_EACH (row, table) {
		fputs(indent, sink->file);
		for (size_t i = 0; i < row->len && i < MAX_COLUMNS; i++) {
			const char *cell = sink_text(
				sink, row == table.at[0] ? TINT_BOLD : TINT_NONE, row->at[i]);
			fprintf(sink->file, "%s%*s", cell,
				i + 1 < row->len ? widths[i] - columns(cell) + 2 : 0, "");
		}
		fputc('\n', sink->file);
	}
}

void sink_json(const struct sink *sink, json_t *json)
{
	json_dumpf(json, sink->file, JSON_STYLE | JSON_INDENT(2));
	fputc('\n', sink->file);
	json_decref(json);
}
