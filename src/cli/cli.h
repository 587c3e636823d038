/* The commands: options in, exit status out. */
#pragma once

#include "output/output.h"

enum option_bit {
	OPTION_REQUIRE = 1 << 0,
	OPTION_DEVICE = 1 << 1,
	OPTION_API = 1 << 2,
	OPTION_GL_VERSION = 1 << 3,
	OPTION_MIN_GPUS = 1 << 4,
	OPTION_TIMEOUT = 1 << 5,
	OPTION_FORMAT = 1 << 6,
	OPTION_JSON = 1 << 7,
	OPTION_OUTPUT = 1 << 8,
	OPTION_VERBOSE = 1 << 9,
	OPTION_REDACT = 1 << 10,
	OPTION_GET = 1 << 11,
	OPTION_HAS = 1 << 12,
	OPTION_HELP = 1 << 13,
	OPTION_VERSION = 1 << 14,
};

struct options {
	unsigned given;
	struct request *request;
	const struct format *format;
	const char *output;
	const char *property; /* of --get or --has */
	char **arguments;     /* ends with NULL */
	int argument_count;
};

struct command {
	const char *name;
	int (*run)(const struct options *options);
	unsigned options;
	int min_arguments;
	int max_arguments;
	const char *arguments;
	const char *purpose;
};

/* `argv[0]` is the command's name. Exits with a message that names any mistake. */
struct options options_parse(const struct command *command, int argc, char **argv);
void options_print_help(void);

int command_check(const struct options *options);
int command_explain(const struct options *options);
int command_devices(const struct options *options);
int command_info(const struct options *options);
int command_env(const struct options *options);
int command_exec(const struct options *options);
int command_routes(const struct options *options);
int command_recipe(const struct options *options);
int command_show(const struct options *options);
int command_diff(const struct options *options);
int command_fleet(const struct options *options);
int command_schema(const struct options *options);

/* A sink that suits the stream: colour and wrapping only on a terminal. */
struct sink deliver_to(FILE *stream, const struct options *options);
/* The sink for a command's result: stdout, or memory that deliver_close writes to --output. */
struct sink deliver_open(const struct options *options);
void deliver_close(const struct sink *sink, const struct options *options);
/* Writes the report with `write`, or in the chosen format if that is NULL. */
void deliver(struct report *report, const struct options *options, writer *write);
/* Exits with a list of what there is, if --device matches nothing. */
void deliver_refuse_unmatched(const struct report *report, const struct options *options);
