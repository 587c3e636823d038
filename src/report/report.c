#include "report/report.h"

bool finding_is_about_sharing(const struct finding *finding)
{
	return finding->blocks && !(finding->blocks & ~CAPS_SHARING);
}

unsigned request_wanted(const struct request *request)
{
	return request->full ? CAPS_ALL : request->required | request->also;
}

bool report_passes(const struct report *report)
{
	const struct request *request = report->request;
	if (request->unknown_failed.len ||
	    (request->required & ~verdicts_with(report->capabilities, STATUS_PASS))) {
		return false;
	}
	FOR_EACH (finding, report->findings) {
		if (finding->severity == SEVERITY_ERROR ||
		    (finding->severity == SEVERITY_WARNING && request->strict)) {
			return false;
		}
	}
	return true;
}
