#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "probe/worker.h"
#include "run/progress.h"

#define PROBING (OPTION_DEVICE | OPTION_TIMEOUT)
#define REQUIRING (PROBING | OPTION_REQUIRE | OPTION_API | OPTION_GL_VERSION | OPTION_MIN_GPUS)
#define WRITING (OPTION_JSON | OPTION_OUTPUT)
#define REPORTING (WRITING | OPTION_FORMAT | OPTION_VERBOSE | OPTION_REDACT)

static const struct command commands[] = {
	{"check", command_check, REQUIRING | REPORTING, 0, 0, "",
	 "probe, diagnose and try fixes (the default)"},
	{"explain", command_explain, 0, 0, 1, "[FINDING | ERROR | NUMBER]",
	 "say what a finding or error code means"},
	{"devices", command_devices, PROBING | WRITING | OPTION_REDACT, 0, 0, "",
	 "list the GPUs, with their number in each API"},
	{"info", command_info, PROBING | WRITING | OPTION_GET | OPTION_HAS, 0, 0, "",
	 "list EGL, GL and OpenCL properties"},
	{"env", command_env, REQUIRING | OPTION_VERBOSE, 0, 0, "",
	 "print the verified fixes, for eval"},
	{"exec", command_exec, REQUIRING | OPTION_VERBOSE, 1, INT_MAX, "-- COMMAND...",
	 "run a command with the verified fixes"},
	{"routes", command_routes, PROBING | WRITING, 0, 0, "",
	 "try and time every way from GL to OpenCL"},
	{"recipe", command_recipe, 0, 1, 1, "ROUTE", "print a C program for a route"},
	{"show", command_show, REPORTING, 1, 1, "REPORT", "diagnose a saved report again"},
	{"diff", command_diff, WRITING, 2, 2, "OLD NEW", "say what differs between two reports"},
	{"fleet", command_fleet, WRITING | OPTION_VERBOSE, 1, INT_MAX, "REPORT | DIRECTORY | - ...",
	 "summarise many reports"},
	{"schema", command_schema, 0, 0, 0, "", "print the report's JSON Schema"},
};

static void print_help(void)
{
	puts("Usage: egldoctor [COMMAND] [OPTION]...\n"
	     "Finds out why headless EGL, OpenCL or their sharing fails, and what mends it.\n\nCommands:");
	for (size_t i = 0; i < COUNT(commands); i++) {
		printf("  %-35s%s\n", text_append(commands[i].name, " ", commands[i].arguments),
		       commands[i].purpose);
	}
	puts("\nOptions:");
	options_print_help();
	puts("\nExit status: 0 the requirement holds, 1 it does not, 2 bad usage or input, or\n"
	     "egldoctor could not finish. See egldoctor(1).");
}

/* A closed standard descriptor would be reused for a worker's. Writing to this stand-in fails. */
static void fill_standard_descriptors(void)
{
	int fd = 0;
	while ((fd = open("/", O_RDONLY)) >= 0 && fd <= STDERR_FILENO) {
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	}
	if (fd >= 0) {
		close(fd);
	}
}

static const struct command *find_command(const char *name)
{
	const char *names = "";
	for (size_t i = 0; i < COUNT(commands); i++) {
		if (text_is(commands[i].name, name)) {
			return &commands[i];
		}
		names = text_append(names, ", ", commands[i].name);
	}
	fatal("unknown command '%s'; there are: %s", name, names);
}

int main(int argc, char **argv)
{
	if (argc == 4 && text_is(argv[1], WORKER_FLAG)) {
		worker_main(text_number(argv[2]), text_number(argv[3]));
	}
	fill_standard_descriptors();
	setlocale(LC_CTYPE, "");
	bool named = argc > 1 && argv[1][0] != '-';
	const struct command *command = named ? find_command(argv[1]) : &commands[0];
	struct options options = options_parse(command, argc - named, argv + named);
	if (options.format == &formats[0]) {
		progress_enable();
	}
	int status = 0;
	if (options.given & OPTION_HELP) {
		print_help();
	} else if (options.given & OPTION_VERSION) {
		puts("egldoctor " VERSION);
	} else {
		status = command->run(&options);
	}
	if (fflush(stdout) != 0 || ferror(stdout)) {
		fatal("cannot write to standard output: %s", strerror(errno));
	}
	return status;
}
