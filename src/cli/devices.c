#include "cli/cli.h"
#include "diagnose/machine.h"
#include "run/examine.h"

int command_devices(const struct options *options)
{
	options->request->required = CAP(CAP_RENDER) | CAP(CAP_COMPUTE);
	struct report *report = examine_survey(options->request, PURPOSE_DEVICES);
	deliver_refuse_unmatched(report, options);
	struct gpu_list chosen = {0};
	FOR_EACH (gpu, report->gpus) {
		if (!*options->request->device || selector_matches(options->request->device, gpu)) {
			PUSH(chosen, gpu);
		}
	}
	report->gpus = chosen;
	deliver(report, options, options->given & OPTION_JSON ? write_devices_json : write_devices);
	return 0;
}
