#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "diagnose/machine.h"

#define DEFAULT_TIMEOUT 30
#define MAX_TIMEOUT 86400
/* Keeps the values that getopt returns for long options clear of its own. */
#define LONG_OPTION (1 << 16)

static const struct {
	const char *name;
	enum option_bit bit;
	const char *value;
	const char *purpose;
} table[] = {
	{"require", OPTION_REQUIRE, "LIST", "any of render, gpu, compute, interop, zero-copy"},
	{"device", OPTION_DEVICE, "SEL", "egl:N, cuda:N, a PCI address, a UUID or a DRM node"},
	{"api", OPTION_API, "gl|gles", "count only this API"},
	{"gl-version", OPTION_GL_VERSION, "X.Y", "count only contexts of this version or later"},
	{"min-gpus", OPTION_MIN_GPUS, "N", "require that many working GPUs"},
	{"timeout", OPTION_TIMEOUT, "SECONDS", "the limit for any one driver call (30)"},
	{"format", OPTION_FORMAT, "F", "text, json, junit, prometheus, line or markdown"},
	{"json", OPTION_JSON, NULL, "the same as --format json"},
	{"output", OPTION_OUTPUT, "FILE", "replace FILE with the result, atomically"},
	{"verbose", OPTION_VERBOSE, NULL, "also show every call, and the notes"},
	{"redact", OPTION_REDACT, NULL, "leave out host name, user name, home path and UUIDs"},
	{"get", OPTION_GET, "PROPERTY", "info: print one property"},
	{"has", OPTION_HAS, "EXTENSION", "info: exit 0 if a device has the extension"},
	{"help", OPTION_HELP, NULL, "print this"},
	{"version", OPTION_VERSION, NULL, "print the version"},
};

void options_print_help(void)
{
	for (size_t i = 0; i < COUNT(table); i++) {
		printf("  --%-21s%s\n",
		       text_append(table[i].name, " ", text_or(table[i].value, "")),
		       table[i].purpose);
	}
}

static unsigned parse_capabilities(const char *list)
{
	unsigned caps = 0;
	FOR_EACH (name, text_split(list, ", ")) {
		int cap = names_find(capability_names, name);
		if (cap < 0) {
			fatal("--require: unknown capability '%s'; there are: %s", name,
			      names_join(capability_names, ", "));
		}
		caps |= CAP(cap);
	}
	if (!caps) {
		fatal("--require needs at least one of: %s", names_join(capability_names, ", "));
	}
	return caps;
}

static const struct format *parse_format(const struct options *options, const char *name)
{
	const char *names = "";
	if ((options->given & (OPTION_FORMAT | OPTION_JSON)) &&
	    !text_is(options->format->name, name)) {
		fatal("two formats are given, %s and %s; --json is --format json",
		      options->format->name, name);
	}
	for (const struct format *format = formats; format->name; format++) {
		if (text_is(format->name, name)) {
			return format;
		}
		names = text_append(names, ", ", format->name);
	}
	fatal("--format: unknown format '%s'; there are: %s", name, names);
}

static void expect(bool valid, const char *option, const char *value, const char *what)
{
	if (!valid) {
		fatal("--%s: '%s' is not %s", option, value, what);
	}
}

static void take(struct options *options, enum option_bit bit, const char *name, const char *value)
{
	struct request *request = options->request;
	char *end = NULL;
	switch (bit) {
	case OPTION_REQUIRE:
		request->required |= parse_capabilities(value);
		break;
	case OPTION_DEVICE:
		expect(selector_is_valid(value), name, value,
		       "egl:N, cuda:N, a PCI address, a UUID or a DRM node");
		expect(!*request->device, name, value, "allowed: only one device can be selected");
		request->device = value;
		break;
	case OPTION_API:
		expect(text_is(value, "gl") || text_is(value, "gles"), name, value, "gl or gles");
		request->flavor = text_is(value, "gl") ? FLAVOR_GL : FLAVOR_GLES;
		break;
	case OPTION_GL_VERSION:
		expect(text_matches(value, "[1-9].[0-9]"), name, value, "a version such as 3.3");
		request->gl_version = text_version(value);
		break;
	case OPTION_MIN_GPUS:
		request->min_gpus = text_number(value);
		expect(request->min_gpus >= 0, name, value, "a whole number of GPUs");
		break;
	case OPTION_TIMEOUT:
		request->timeout = strtod(value, &end);
		expect(!*end && request->timeout > 0 && request->timeout <= MAX_TIMEOUT, name,
		       value, "a number of seconds above 0, up to 86400");
		break;
	case OPTION_FORMAT:
	case OPTION_JSON:
		options->format = parse_format(options, bit == OPTION_JSON ? "json" : value);
		break;
	case OPTION_OUTPUT:
		expect(*value, name, value, "a file name");
		options->output = text_is(value, "-") ? "" : value;
		break;
	case OPTION_GET:
	case OPTION_HAS:
		expect(*value && !*options->property, name, value,
		       "allowed: give one name, to either --get or --has");
		options->property = value;
		break;
	default:
		break;
	}
	options->given |= bit;
}

static void check_arguments(const struct command *command, const struct options *options)
{
	if (options->given & (OPTION_HELP | OPTION_VERSION)) {
		return;
	}
	if (options->argument_count < command->min_arguments) {
		fatal("%s needs %s", command->name, command->arguments);
	}
	if (options->argument_count > command->max_arguments) {
		fatal("%s: unexpected argument '%s'", command->name,
		      options->arguments[command->max_arguments]);
	}
}

struct options options_parse(const struct command *command, int argc, char **argv)
{
	struct options options = {
		.request = RECORD_NEW(request), .format = formats, .output = "", .property = ""};
	struct option longs[COUNT(table) + 1] = {0};
	for (size_t i = 0; i < COUNT(table); i++) {
		longs[i] = (struct option){table[i].name,
					   table[i].value ? required_argument : no_argument, NULL,
					   LONG_OPTION + (int)i};
	}
	options.request->timeout = DEFAULT_TIMEOUT;
	/* An error code such as -59 is an argument, and what follows exec's command is that
	 * command's. */
	bool is_code = command->run == command_explain && argc > 1 && argv[1][0] == '-' &&
		       isdigit((unsigned char)argv[1][1]);
	const char *shorts = command->run == command_exec ? "+:h" : ":h";
	for (int found; !is_code && (found = getopt_long(argc, argv, shorts, longs, NULL)) != -1;) {
		if (found == ':') {
			fatal("%s needs a value", argv[optind - 1]);
		} else if (found == '?' && optopt >= LONG_OPTION) {
			fatal("--%s takes no value", table[optopt - LONG_OPTION].name);
		} else if (found == '?') {
			fatal("unknown option '%s'; see egldoctor --help",
			      optopt ? text_format("-%c", optopt) : argv[optind - 1]);
		} else if (found == 'h') {
			options.given |= OPTION_HELP;
		} else if (table[found - LONG_OPTION].bit &
			   (command->options | OPTION_HELP | OPTION_VERSION)) {
			take(&options, table[found - LONG_OPTION].bit,
			     table[found - LONG_OPTION].name, optarg);
		} else {
			fatal("--%s does not apply to %s", table[found - LONG_OPTION].name,
			      command->name);
		}
	}
	options.arguments = argv + optind;
	options.argument_count = argc - optind;
	check_arguments(command, &options);
	return options;
}
