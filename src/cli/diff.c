#include "cli/commands.h"
#include "cli/deliver.h"
#include "diagnose/diagnose.h"
#include "report/stream.h"

int command_diff(const struct options *options)
{
	/* By the same rules, so that two releases' wording is no difference. */
	struct report *old = report_open(options->arguments[0]);
	struct report *now = report_open(options->arguments[1]);
	diagnose(old);
	diagnose(now);
	struct sink sink = deliver_open(options);
	bool differs = write_diff(&sink, old, now, options->given & OPTION_JSON);
	deliver_close(&sink, options);
	return differs;
}
