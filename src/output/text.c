/* The report for people: the tree, the verdict, then each cause with its fix. */
#include "output/output.h"

static const char *describe_call(const struct step *step)
{
	const char *call = step->status == STATUS_PASS ? step->call : step_describe(step);
	const char *message = text_has(call, step->message) ? "" : step->message;
	return text_append(call, "  ", text_append(message, " | ", step->output));
}

static void write_steps(const struct sink *sink, struct step_list steps)
{
	struct table table = {0};
	*table_row(&table) = text_words("STAGE SUBJECT STATUS MS CALL");
	FOR_EACH (step, steps) {
		struct texts *row = table_row(&table);
		PUSH(*row, stage_names[step->stage]);
		PUSH(*row, step->subject);
		PUSH(*row, status_names[step->status]);
		PUSH(*row, text_format("%7.2f", step->ms));
		PUSH(*row, describe_call(step));
	}
	sink_table(sink, "", table);
	fputc('\n', sink->file);
}

void write_text(const struct sink *sink, const struct report *report)
{
	struct sink wrapping = sink_wrapping(sink);
	if (sink->verbose) {
		write_steps(sink, report->history->result->steps);
	}
	write_tree(&wrapping, report);
	write_findings(&wrapping, report);
}
