#include "cli/cli.h"
#include "run/examine.h"

int command_check(const struct options *options)
{
	struct request *request = options->request;
	if (!request->required) {
		request->required = CAP(CAP_INTEROP);
		request->full = true;
	}
	struct report *report = examine_check(request, false);
	deliver_refuse_unmatched(report, options);
	deliver(report, options, NULL);
	return !report->ok;
}
