#include "util/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/escape.h"

union block {
	union block *previous;
	max_align_t alignment;
};

static _Thread_local union block *newest;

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

void *memory_new(size_t size)
{
	union block *block = calloc(1, sizeof(*block) + size);
	if (!block) {
		fputs("egldoctor: out of memory\n", stderr);
		exit(EXIT_TROUBLE);
	}
	block->previous = newest;
	newest = block;
	return block + 1;
}

void *memory_mark(void)
{
	return newest;
}

void memory_release(void *mark)
{
	while (newest && newest != mark) {
		union block *previous = newest->previous;
		free(newest);
		newest = previous;
	}
}

void *list_grow(void *at, size_t len)
{
	/* The capacity is the next power of two, so it need not be stored. */
	if (at && (len & (len - 1)) != 0) {
		return at;
	}
	void *grown = memory_new((len ? 2 * len : 1) * sizeof(void *));
	return at ? memcpy(grown, at, len * sizeof(void *)) : grown;
}
