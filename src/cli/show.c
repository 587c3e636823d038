#include "cli/commands.h"
#include "cli/deliver.h"
#include "diagnose/diagnose.h"
#include "report/stream.h"
#include "util/fatal.h"

static void require_instead(struct report *report, unsigned required)
{
	struct request *request = report->request;
	unsigned unknown = required & verdicts_with(report->capabilities, STATUS_SKIPPED);
	if (unknown) {
		fatal("the report cannot tell: its probe did not try %s", caps_join(unknown, ", "));
	}
	request->also |= request->required;
	request->required = required;
	request->unknown_failed = (struct texts){0};
}

int command_show(const struct options *options)
{
	struct report *report = report_open(options->arguments[0]);
	report->request->strict |= options->request->strict;
	diagnose(report);
	if (options->request->required) {
		require_instead(report, options->request->required);
		diagnose(report);
	}
	deliver(report, options, NULL);
	return !report->ok;
}
