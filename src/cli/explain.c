#include <stdint.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/commands.h"
#include "cli/deliver.h"
#include "diagnose/rules/table.h"
#include "report/codes.h"

#define PROSE_WIDTH 80

static void explain_finding(const struct sink *sink, const struct rule *rule)
{
	fprintf(sink->file, "%s: %s\n\n", sink_text(sink, TINT_BOLD, rule->id), rule->title);
	sink_prose(sink, "", rule->meaning);
	fputc('\n', sink->file);
	sink_prose(sink, "Advice: ", rule->advice);
	fputs("\nThe way to it in the decision tree:\n", sink->file);
	FOR_EACH (path, rules_paths(rule)) {
		sink_prose(sink, "  - ", path);
	}
}

static bool explain_codes(const struct sink *sink, const char *name, long number, bool by_number)
{
	static const char *const families[] = {"EGL", "GL", "OpenCL", "CUDA", "Vulkan"};
	bool found = false;
	for (const struct code *code = codes; code < codes + code_count; code++) {
		/* Vulkan's numbers are OpenCL's too, and it is OpenCL's that people meet. */
		if (by_number ? code->number != number || code->family == CODES_VULKAN
			      : !*name || strcasecmp(code->name, name) != 0) {
			continue;
		}
		const char *hexadecimal = code->family <= CODES_GL
						  ? text_format("0x%04X = ", (unsigned)code->number)
						  : "";
		fprintf(sink->file, "%s%s (%s%d), from %s\n\n", found ? "\n" : "",
			sink_text(sink, TINT_BOLD, text_or(code->name, "An unnamed error")),
			hexadecimal, code->number, families[code->family]);
		sink_prose(sink, "", code->meaning);
		found = true;
	}
	return found;
}

int command_explain(const struct options *options)
{
	struct sink sink = deliver_to(stdout, options);
	sink.width = sink.width && sink.width < PROSE_WIDTH ? sink.width : PROSE_WIDTH;
	const char *name = options->arguments[0];
	FOR_EACH (rule, rules_all()) {
		if (rule->title && !name) {
			printf("%-29s%s\n", rule->id, rule->title);
		} else if (rule->title && options->argument_count == 1 &&
			   strcasecmp(rule->id, name) == 0) {
			explain_finding(&sink, rule);
			return 0;
		}
	}
	if (!name) {
		return 0;
	}
	char *end = NULL;
	long number = strtol(name, &end, text_matches(name, "0[xX]*") ? 16 : 10);
	bool is_number = *name && !*end;
	/* A code that was printed as unsigned. */
	number = number > INT32_MAX && number <= UINT32_MAX ? (int32_t)(uint32_t)number : number;
	if (!explain_codes(&sink, name, number, is_number)) {
		fatal("'%s' is no finding, error name or error code that egldoctor knows; egldoctor explain lists the findings",
		      name);
	}
	return 0;
}
