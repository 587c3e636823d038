#include "run/examine.h"

#include <time.h>
#include <unistd.h>

#include "diagnose/diagnose.h"
#include "diagnose/verdict.h"
#include "host/host.h"
#include "run/fix-files.h"
#include "run/pool.h"
#include "run/side-trials.h"
#include "run/trials.h"

/* Below these, a driver's failure says more about the limit than about the driver. */
#define MIN_OPEN_FILES 64
#define MIN_PROCESSES 64
#define PROCESSES_PER_CORE 8

static struct result *take_exam(const struct host *host, const struct request *request,
				const struct change *change, enum purpose purpose,
				struct side_trials *side)
{
	struct survey *survey = survey_start(host, request, change, purpose);
	if (side) {
		*side = (struct side_trials){
			.host = host, .base = change, .thorough = side->thorough};
		survey_when_rendered(survey, side_trials_start, side);
	}
	pool_run();
	if (purpose == PURPOSE_CHECK) {
		survey_deepen(survey);
		pool_run();
	}
	return survey_exam(survey);
}

static void refuse_if_starved(const struct result *result, const struct request *request)
{
	const struct host *host = result->host;
	long needed = MIN_PROCESSES + PROCESSES_PER_CORE * sysconf(_SC_NPROCESSORS_ONLN);
	if (!host->processes || host->processes >= needed || host->uid == 0) {
		return;
	}
	const struct machine *machine = machine_join(result, request);
	bool suffered = false;
	FOR_EACH (step, result->steps) {
		suffered =
			suffered || step->status == STATUS_CRASH || step->status == STATUS_TIMEOUT;
	}
	for (enum api_id side = API_EGL; side <= API_OPENCL; side++) {
		suffered = suffered || (result_loader(result, side)->drivers.len &&
					!machine_side_works(machine, side));
	}
	if (suffered) {
		fatal("a driver failed under a limit of %d processes, which may be the reason; run again with ulimit -u %ld or more",
		      host->processes, needed);
	}
}

static struct report *start_report(struct request *request, enum purpose purpose,
				   struct side_trials *side)
{
	struct report *report = RECORD_NEW(report);
	char stamp[32];
	strftime(stamp, sizeof(stamp), "%Y-%m-%dT%H:%M:%SZ",
		 gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
	report->schema = REPORT_SCHEMA;
	report->version = VERSION;
	report->time = text_copy(stamp);
	report->request = request;
	const struct host *host = host_read();
	if (host->open_files && host->open_files < MIN_OPEN_FILES) {
		fatal("a limit of %d open files is too low for drivers to run; it takes ulimit -n %d or more",
		      host->open_files, MIN_OPEN_FILES);
	}
	report->history->result = take_exam(host, request, RECORD_NEW(change), purpose, side);
	return report;
}

static struct report *finish_report(struct report *report)
{
	diagnose(report);
	pool_close();
	fix_files_remove_staged();
	return report;
}

/* A conda program finds its environment's libraries first, by its own run path. */
static void probe_through_conda(struct report *report)
{
	const struct result *result = history_last_result(report->history);
	const struct host *host = report->history->result->host;
	const char *directory =
		host->conda_libraries.len ? path_directory(host->conda_libraries.at[0]) : "";
	const char *path = variables_text(result->host->variables, "LD_LIBRARY_PATH");
	if (!*directory || text_starts(path, directory)) {
		return;
	}
	struct change *view = history_change(report->history);
	view->env = variables_with(view->env, "LD_LIBRARY_PATH", text_append(directory, ":", path));
	const struct change *staged = fix_files_stage(view, host);
	if (!staged) {
		return;
	}
	report->conda = RECORD_NEW(history);
	report->conda->result = take_exam(host, report->request, staged, PURPOSE_CHECK, NULL);
	record_map_texts(result_type(), report->conda->result, fix_files_unstage, (void *)host);
	unsigned passing =
		verdicts_with(machine_verdicts(machine_join(result, report->request)), STATUS_PASS);
	if (passing &
	    verdicts_with(machine_verdicts(machine_join(report->conda->result, report->request)),
			  STATUS_FAIL)) {
		trials_mend(report->conda, report->request, view);
	}
}

struct report *examine_check(struct request *request, bool to_apply)
{
	struct side_trials side = {.thorough = to_apply || request->full};
	struct report *report = start_report(request, PURPOSE_CHECK, &side);
	refuse_if_starved(report->history->result, request);
	trials_mend(report->history, request, RECORD_NEW(change));
	const struct result *last = history_last_result(report->history);
	if (last != report->history->result) {
		/* The warnings are now those of the mended environment. */
		side = (struct side_trials){.host = side.host,
					    .base = history_change(report->history),
					    .thorough = side.thorough};
		side_trials_start(machine_join(last, request), &side);
		pool_run();
	}
	report->side_trials = side_trials_finish(&side);
	probe_through_conda(report);
	return finish_report(report);
}

struct report *examine_survey(struct request *request, enum purpose purpose)
{
	return finish_report(start_report(request, purpose, NULL));
}
