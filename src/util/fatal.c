#include "util/fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/escape.h"
#include "util/memory.h"

static int fatal_status = EXIT_TROUBLE;

void fatal_exits_with(int status)
{
	fatal_status = status;
}

void fatal(const char *format, ...)
{
	char message[4096];
	va_list args;
	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	fprintf(stderr, "egldoctor: %s\n", escape_terminal(message));
	exit(fatal_status);
}
