/* The report for people: the tree, the verdict, then each cause with its fix. */
#include <string.h>

#include "output/output.h"

static const struct {
	const char *utf8;
	const char *ascii;
	enum tint tint;
} marks[] = {
	[MARK_NONE] = {"", "", TINT_NONE},       [MARK_PASS] = {"✓", "ok  ", TINT_GOOD},
	[MARK_FAIL] = {"✗", "FAIL", TINT_BAD},   [MARK_WARN] = {"!", "WARN", TINT_WARN},
	[MARK_SKIP] = {"·", "-   ", TINT_FAINT},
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
		width = length > width ? length : width;
	}
	return (int)width;
}

static void write_tree(const struct sink *sink, struct line_list tree)
{
	const char *through = sink->utf8 ? "│  " : "|  ";
	const char *tee = sink->utf8 ? "├─ " : "|- ";
	const char *corner = sink->utf8 ? "└─ " : "`- ";
	for (size_t i = 0; i < tree.len; i++) {
		const struct line *line = tree.at[i];
		if (line->depth == 0) {
			fprintf(sink->file, "%s\n",
				text_append(sink_text(sink, TINT_BOLD, line->label), "  ",
					    sink_text(sink, TINT_NONE, line->text)));
			continue;
		}
		const char *outer = has_later_sibling(tree, i, 1) ? through : "   ";
		const char *mark =
			sink_text(sink, marks[line->mark].tint,
				  sink->utf8 ? marks[line->mark].utf8 : marks[line->mark].ascii);
		const char *label =
			*line->label ? text_format("%-*s  ", label_width(tree, i), line->label)
				     : "";
		fprintf(sink->file, "%s%s%s%s%s%s\n", line->depth > 1 ? outer : "",
			has_later_sibling(tree, i, line->depth) ? tee : corner, mark,
			*mark ? " " : "", sink_text(sink, TINT_NONE, label),
			sink_text(sink, *label ? TINT_NONE : TINT_BOLD, line->text));
	}
}

static void write_steps(const struct sink *sink, struct step_list steps)
{
	struct table table = {0};
	*table_row(&table) = text_split("STAGE SUBJECT STATUS MS CALL", " ");
	FOR_EACH (step, steps) {
		struct texts *row = table_row(&table);
		const char *said = text_append(text_has(step_describe(step), step->message) &&
							       step->status != STATUS_PASS
						       ? ""
						       : step->message,
					       " | ", step->output);
		PUSH(*row, stage_names[step->stage]);
		PUSH(*row, step->subject);
		PUSH(*row, status_names[step->status]);
		PUSH(*row, text_format("%7.2f", step->ms));
		PUSH(*row,
		     text_append(step->status == STATUS_PASS ? step->call : step_describe(step),
				 "  ", said));
	}
	sink_table(sink, "", table);
	fputc('\n', sink->file);
}

/* `shown` holds the commands of the findings above, on which this one's fix may build. */
static void write_finding(const struct sink *sink, const struct finding *finding,
			  struct texts *shown)
{
	static const enum tint tints[] = {TINT_BAD, TINT_WARN, TINT_FAINT};
	const struct fix *fix = finding->fix;
	fprintf(sink->file, "\n%s %s%s\n",
		sink_text(sink, tints[finding->severity],
			  text_format("%s:", severity_names[finding->severity])),
		sink_text(sink, TINT_BOLD, finding->id),
		finding->blocks ? text_format(" (blocks %s)", caps_join(finding->blocks, ", "))
				: "");
	sink_prose(sink, "  ", finding->summary);
	FOR_EACH (evidence, finding->evidence) {
		sink_prose(sink, "  - ", evidence);
	}
	sink_prose(sink,
		   fix->verified ? text_format("  %s ",
					       sink_text(sink, TINT_GOOD, "Fix (verified here):"))
				 : "  Advice: ",
		   fix->text);
	bool builds = false;
	FOR_EACH (command, fix->commands) {
		bool repeats = (fix->change->env.len || fix->change->address_space_kib >= 0) &&
			       texts_has(*shown, command);
		if (!repeats || !builds) {
			fprintf(sink->file, "      %s\n",
				repeats ? "# with the lines above"
					: sink_text(sink, TINT_NONE, command));
		}
		builds = builds || repeats;
		texts_add(shown, command);
	}
}

void write_findings(const struct sink *sink, const struct report *report)
{
	const char *results = "";
	struct texts shown = {0};
	for (enum capability cap = 0; cap < CAP_COUNT; cap++) {
		enum status status = report->capabilities.of[cap];
		if (status != STATUS_SKIPPED) {
			results = text_append(
				results, ", ",
				text_format("%s %s", capability_names[cap],
					    sink_text(sink,
						      status == STATUS_PASS ? TINT_GOOD : TINT_BAD,
						      status_names[status])));
		}
	}
	fprintf(sink->file, "%s (required: %s)  %s\n",
		sink_text(sink, report->ok ? TINT_GOOD : TINT_BAD, report->ok ? "PASS" : "FAIL"),
		caps_join(report->request->required, ", "), results);
	FOR_EACH (finding, report->findings) {
		if (finding->severity != SEVERITY_NOTE || sink->verbose) {
			write_finding(sink, finding, &shown);
		}
	}
}

void write_text(const struct sink *sink, const struct report *report)
{
	if (sink->verbose) {
		write_steps(sink, report->history->result->steps);
	}
	write_tree(sink, report->tree);
	fputs(report->tree.len ? "\n" : "", sink->file);
	write_findings(sink, report);
}
