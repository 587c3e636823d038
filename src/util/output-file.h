/* Writes a result wherever a shell's > could, and harms nothing that is already there. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * An open stream, such as /dev/stdout, is appended to. A plain file is replaced in one step, with
 * its owner and mode, or written in place where it cannot be replaced so. Sets errno on failure.
 */
bool output_file_write(const char *path, const char *bytes, size_t size);
/* Whether that would be let in, as far as can be told without touching anything. Sets errno. */
bool output_file_is_writable(const char *path);
