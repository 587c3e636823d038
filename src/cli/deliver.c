/* Gets a command's result to the terminal or the file. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/cli.h"
#include "diagnose/machine.h"
#include "report/redact.h"
#include "util/escape.h"
#include "util/output-file.h"

static char *buffer;
static size_t buffer_size;

struct sink deliver_to(FILE *stream, const struct options *options)
{
	struct winsize window = {0};
	bool terminal = isatty(fileno(stream));
	if (terminal) {
		ioctl(fileno(stream), TIOCGWINSZ, &window);
	}
	return (struct sink){
		.file = stream,
		.colour = terminal && !*text_or(getenv("NO_COLOR"), "") &&
			  !text_is(text_or(getenv("TERM"), ""), "dumb"),
		.utf8 = escape_locale_is_utf8(),
		.verbose = options->given & OPTION_VERBOSE,
		.width = window.ws_col,
	};
}

struct sink deliver_open(const struct options *options)
{
	FILE *stream = *options->output ? open_memstream(&buffer, &buffer_size) : stdout;
	if (!stream) {
		fatal("out of memory");
	}
	return deliver_to(stream, options);
}

void deliver_close(const struct sink *sink, const struct options *options)
{
	if (*options->output &&
	    (fclose(sink->file) != 0 || !output_file_write(options->output, buffer, buffer_size))) {
		fatal("cannot write %s: %s", options->output, strerror(errno));
	}
}

void deliver(struct report *report, const struct options *options, writer *write)
{
	if ((options->given & OPTION_REDACT) || options->format->always_redacted) {
		report_redact(report);
	}
	struct sink sink = deliver_open(options);
	(write ? write : options->format->write)(&sink, report);
	deliver_close(&sink, options);
}

void deliver_refuse_unmatched(const struct report *report, const struct options *options)
{
	const struct machine *machine =
		machine_join(history_last_result(report->history), report->request);
	if (*report->request->device && !machine->selected) {
		struct sink sink = deliver_to(stderr, options);
		sink_prose(
			&sink, "egldoctor: ",
			text_format("no device matches '%s'. There are:", report->request->device));
		write_devices(&sink, report);
		exit(EXIT_TROUBLE);
	}
}
