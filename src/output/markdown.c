/* For a bug report. All text from the machine is inside code fences, where it stays text. */
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "output/output.h"
#include "util/fatal.h"

static void write_fenced(const struct sink *sink, const struct report *report, writer *write)
{
	char *text = NULL;
	size_t size = 0;
	struct sink inner = {.file = open_memstream(&text, &size), .utf8 = true};
	if (!inner.file) {
		fatal("out of memory");
	}
	write(&inner, report);
	fclose(inner.file);
	size_t longest = 2;
	for (const char *at = text; (at = strchr(at, '`'));) {
		size_t run = strspn(at, "`");
		longest = run > longest ? run : longest;
		at += run;
	}
	const char *fence = memset(memory_new(longest + 2), '`', longest + 1);
	fprintf(sink->file, "%stext\n%s%s\n", fence, text, fence);
	free(text);
}

static void add_fact(struct table *table, const char *name, const char *value)
{
	if (*value) {
		struct texts *row = table_row(table);
		PUSH(*row, name);
		PUSH(*row, value);
	}
}

static void write_machine(const struct sink *sink, const struct report *report)
{
	const struct result *result = report->history->result;
	const struct host *host = result->host;
	struct table table = {0};
	add_fact(&table, "egldoctor", report->version);
	FOR_EACH (fact, host_summary(host)) {
		add_fact(&table, fact->name, fact->value);
	}
	for (enum api_id api = 0; api < API_COUNT; api++) {
		const struct loader *loader = result->loaders[api];
		add_fact(&table, api_get(api)->loader,
			 text_or(loader->library->path, loader->library->error));
		FOR_EACH (driver, loader->drivers) {
			add_fact(&table, text_format("%s driver", api_title(api)),
				 text_or(driver->library->path,
					 text_or(driver->library->error, driver->manifest)));
		}
	}
	FOR_EACH (variable, host->variables) {
		add_fact(&table, "variable",
			 text_format("%s=%s", variable->name, text_or(variable->value, "")));
	}
	FOR_EACH (step, result->steps) {
		if (step->status > STATUS_PASS) {
			add_fact(&table, stage_names[step->stage],
				 text_format("%s: %s", step->subject, step_describe(step)));
		}
	}
	sink_table(sink, "", table);
}

void write_markdown(const struct sink *sink, const struct report *report)
{
	unsigned required = report->request->required;
	unsigned named = report->ok ? required
				    : required & ~verdicts_with(report->capabilities, STATUS_PASS);
	fprintf(sink->file, "### egldoctor: %s %s\n\n",
		text_or(caps_join(named, ", "), report->program ? "the set-up" : "the check"),
		report->ok ? "passes" : "fails");
	write_fenced(sink, report, write_text);
	fputs("\n<details><summary>The machine and the failed calls</summary>\n\n", sink->file);
	write_fenced(sink, report, write_machine);
	fputs("\n</details>\n", sink->file);
}
