/* `env` and `exec`: the verified changes, printed or made. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "diagnose/diagnose.h"
#include "diagnose/verdict.h"
#include "report/knowledge.h"
#include "run/examine.h"
#include "run/fix-files.h"
#include "run/process.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static void add_egl_index(struct change *change, const struct machine *machine)
{
	const struct row *row = machine->selected ? machine->selected->answers[API_EGL] : NULL;
	const struct device *display = row ? row_renders(row, row->counted) : NULL;
	display = !display && row && row->displays.len ? row->displays.at[0] : display;
	if (!display || display->index < 0) {
		return;
	}
	FOR_EACH (name, text_split(EGL_INDEX_VARIABLES, " ")) {
		change->env = variables_with(change->env, name, text_format("%d", display->index));
	}
}

/* The changes under which the requirement holds, with their files written; or NULL, with the reason
 * told. */
static const struct change *find_change(const struct options *options)
{
	struct request *request = options->request;
	bool by_default = !request->required;
	request->required = by_default ? CAP(CAP_RENDER) | CAP(CAP_GPU) : request->required;
	struct report *report = examine_check(request, true);
	deliver_refuse_unmatched(report, options);
	const struct machine *machine = machine_join(history_last_result(report->history), request);
	unsigned passing = verdicts_with(machine_verdicts(machine), STATUS_PASS);
	bool has_gpu = machine->counted.len || machine_misses_gpu(machine);
	if (by_default) {
		request->required = has_gpu ? CAP(CAP_GPU) : CAP(CAP_RENDER);
		diagnose(report);
	}
	struct sink complaints = deliver_to(stderr, options);
	if ((request->required & ~passing) || complaints.verbose) {
		write_findings(&complaints, report);
	}
	if (request->required & ~passing) {
		return NULL;
	}
	if ((passing & CAP(CAP_RENDER)) && !(passing & CAP(CAP_GPU))) {
		fputs(machine_count(machine, CAP_GPU) ? "egldoctor: not every GPU renders\n"
						      : "egldoctor: rendering is in SOFTWARE\n",
		      stderr);
	}
	if ((passing & CAP(CAP_COMPUTE)) && !machine_count(machine, CAP_COMPUTE)) {
		fputs("egldoctor: OpenCL runs on the CPU\n", stderr);
	}
	struct change *change = report_verified_change(report);
	add_egl_index(change, machine);
	fix_files_install(change, machine->result->host);
	return change;
}

int command_env(const struct options *options)
{
	const struct change *change = find_change(options);
	FOR_EACH (command, change ? change_commands(change) : (struct texts){0}) {
		/* For eval the bytes must be exact; a terminal must not obey them. */
		struct sink sink = deliver_to(stdout, options);
		puts(isatty(STDOUT_FILENO) ? sink_text(&sink, TINT_NONE, command) : command);
	}
	return !change;
}

int command_exec(const struct options *options)
{
	const struct change *change = find_change(options);
	struct sink complaints = deliver_to(stderr, options);
	if (!change) {
		fputc('\n', stderr);
		sink_prose(&complaints,
			   "egldoctor: ", text_format("%s was not run", options->arguments[0]));
		return 1;
	}
	process_apply(change);
	execvp(options->arguments[0], options->arguments);
	int error = errno;
	sink_prose(&complaints, "egldoctor: ",
		   text_format("cannot run %s: %s", options->arguments[0], strerror(error)));
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
