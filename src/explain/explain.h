/*
 * Explains the error codes and well-known messages in a pasted line or a log. Both functions
 * return whether they knew anything in it, and print nothing if not.
 */
#pragma once

#include <stdbool.h>

struct sink;

bool explain_text(const struct sink *sink, const char *text);
/* Reads to the end, in bounded memory. Exits if it cannot, or the input is compressed or UTF-16. */
bool explain_descriptor(const struct sink *sink, int fd);
