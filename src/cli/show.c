#include "cli/cli.h"
#include "diagnose/diagnose.h"
#include "report/stream.h"

int command_show(const struct options *options)
{
	struct report *report = report_open(options->arguments[0]);
	diagnose(report);
	deliver(report, options, NULL);
	return !report->ok;
}
