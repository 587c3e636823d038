#include <string.h>

#include "output/output.h"
#include "util/escape.h"

#define MAX_COLUMNS 24
#define USUAL_WIDTH 100

static const char *safe(const struct sink *sink, const char *text)
{
	return sink->utf8 ? escape_controls(text) : escape_ascii(text);
}

const char *sink_text(const struct sink *sink, enum tint tint, const char *text)
{
	static const char *const codes[] = {"", "1", "32", "1;31", "33", "2"};
	if (!sink->colour || tint == TINT_NONE || !*text) {
		return safe(sink, text);
	}
	return text_format("\033[%sm%s\033[0m", codes[tint], safe(sink, text));
}

int sink_columns(const char *text)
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

struct sink sink_wrapping(const struct sink *sink)
{
	struct sink wrapping = *sink;
	wrapping.width = sink->width ? sink->width : USUAL_WIDTH;
	return wrapping;
}

void sink_hanging(const struct sink *sink, const char *first, const char *later, const char *text)
{
	int column = sink_columns(first);
	fputs(first, sink->file);
	text = safe(sink, text);
	for (int gap = 0; *text;) {
		size_t length = strcspn(text, " ");
		const char *word = text_cut(text, length);
		if (sink->width && column > sink_columns(later) &&
		    column + gap + sink_columns(word) > sink->width &&
		    (gap || sink_columns(later) + sink_columns(word) <= sink->width)) {
			fprintf(sink->file, "\n%s", later);
			column = sink_columns(later);
			gap = 0;
		}
		fprintf(sink->file, "%*s%s", gap, "", word);
		column += gap + sink_columns(word);
		gap = (int)strspn(text + length, " ");
		text += length + (size_t)gap;
	}
	fputc('\n', sink->file);
}

void sink_prose(const struct sink *sink, const char *prefix, const char *text)
{
	sink_hanging(sink, prefix, text_format("%*s", sink_columns(prefix), ""), text);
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
			int width = sink_columns(safe(sink, row->at[i]));
			widths[i] = width > widths[i] ? width : widths[i];
		}
	}
	FOR_EACH (row, table) {
		fputs(indent, sink->file);
		for (size_t i = 0; i < row->len && i < MAX_COLUMNS; i++) {
			const char *cell = sink_text(
				sink, row == table.at[0] ? TINT_BOLD : TINT_NONE, row->at[i]);
			fprintf(sink->file, "%s%*s", cell,
				i + 1 < row->len ? widths[i] - sink_columns(cell) + 2 : 0, "");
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
