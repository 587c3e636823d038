/* The JSON forms that every table of properties shares. */
#pragma once

#include "probe/call.h"

struct named {
	uint64_t value;
	const char *name;
};

/* clang-format off */
#define NAMED(constant) {constant, #constant}
/* clang-format on */

/* What stands in place of a value that could not be read: {"error": NAME, "code": NUMBER}. */
json_t *info_error(enum code_family family, int code);
json_t *info_failure(const struct step *step);
json_t *info_number(uint64_t value);
json_t *info_words(const char *list, const char *separators);
