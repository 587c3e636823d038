#include "cli/cli.h"
#include "run/examine.h"

int command_routes(const struct options *options)
{
	options->request->required = CAP(CAP_ZERO_COPY);
	struct report *report = examine_survey(options->request, PURPOSE_ROUTES);
	deliver_refuse_unmatched(report, options);
	deliver(report, options, options->given & OPTION_JSON ? write_routes_json : write_routes);
	FOR_EACH (attempt, report->history->result->attempts) {
		if (passed(attempt->outcome) && attempt->timings.len) {
			return 0;
		}
	}
	return 1;
}
