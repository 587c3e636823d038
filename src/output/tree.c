/* The decision tree as text. */
#include <string.h>

#include "output/output.h"

/* A longer label does not push its siblings' text to the right. */
#define MAX_LABEL_WIDTH 30

static const struct {
	const char *utf8;
	const char *ascii;
	enum tint tint;
} marks[] = {
	[MARK_NONE] = {"", "", TINT_NONE},       [MARK_PASS] = {"✓", "ok  ", TINT_GOOD},
	[MARK_FAIL] = {"✗", "FAIL", TINT_BAD},   [MARK_WARN] = {"!", "WARN", TINT_WARN},
	[MARK_SKIP] = {"·", "-   ", TINT_FAINT}, [MARK_UNKNOWN] = {"?", "?   ", TINT_FAINT},
};

static bool has_later_sibling(struct line_list tree, size_t at, int depth)
{
	for (at++; at < tree.len && tree.at[at]->depth >= depth; at++) {
		if (tree.at[at]->depth == depth) {
			return true;
		}
	}
	return false;
}

/* The widest label among a line's siblings. */
static int label_width(struct line_list tree, size_t at)
{
	int depth = tree.at[at]->depth;
	size_t width = 0;
	while (at > 0 && tree.at[at - 1]->depth >= depth) {
		at--;
	}
	for (; at < tree.len && tree.at[at]->depth >= depth; at++) {
		size_t length = tree.at[at]->depth == depth ? strlen(tree.at[at]->label) : 0;
		if (length > width && length <= MAX_LABEL_WIDTH) {
			width = length;
		}
	}
	return (int)width;
}

/* The lines that lead down to a line's later siblings, and to those of its parent. */
static const char *guides(const struct sink *sink, struct line_list tree, size_t at,
			  bool is_first_row)
{
	const char *through = sink->utf8 ? "│  " : "|  ";
	const char *tee = sink->utf8 ? "├─ " : "|- ";
	const char *corner = sink->utf8 ? "└─ " : "`- ";
	int depth = tree.at[at]->depth;
	const char *outer = "";
	if (depth > 1) {
		outer = has_later_sibling(tree, at, 1) ? through : "   ";
	}
	if (has_later_sibling(tree, at, depth)) {
		return text_format("%s%s", outer, is_first_row ? tee : through);
	}
	return text_format("%s%s", outer, is_first_row ? corner : "   ");
}

static void write_line_of_tree(const struct sink *sink, struct line_list tree, size_t at)
{
	const struct line *line = tree.at[at];
	if (line->depth == 0) {
		const char *title = sink_text(sink, TINT_BOLD, line->label);
		sink_hanging(sink, text_format("%s%s", title, *line->text ? "  " : ""), "    ",
			     line->text);
		return;
	}
	const char *mark = sink_text(sink, marks[line->mark].tint,
				     sink->utf8 ? marks[line->mark].utf8 : marks[line->mark].ascii);
	const char *head =
		text_format("%s%s%s", guides(sink, tree, at, true), mark, *mark ? " " : "");
	if (!*line->label) {
		fprintf(sink->file, "%s%s\n", head, sink_text(sink, TINT_BOLD, line->text));
		return;
	}
	const char *padded = text_format("%-*s  ", label_width(tree, at), line->label);
	const char *label = sink_text(sink, TINT_NONE, *line->text ? padded : line->label);
	sink_hanging(sink, text_format("%s%s", head, label),
		     text_format("%s    ", guides(sink, tree, at, false)), line->text);
}

void write_tree(const struct sink *sink, const struct report *report)
{
	struct line_list tree = {0};
	FOR_EACH (line, report->tree) {
		if (!line->aside || sink->verbose) {
			PUSH(tree, line);
		}
	}
	for (size_t i = 0; i < tree.len; i++) {
		write_line_of_tree(sink, tree, i);
	}
}
