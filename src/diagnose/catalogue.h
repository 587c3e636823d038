/* Every finding: the one source of IDs, of `egldoctor explain` and of egldoctor-findings(7). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum finding_trait {
	/* Names what is at fault. */
	TRAIT_CAUSE,
	/* Names only what failed, and so gives way to a change that is seen to cure it. */
	TRAIT_SYMPTOM,
	/* Worth knowing, but nothing is wrong. */
	TRAIT_NOTE,
};

enum finding_kind {
#define FINDING(constant, id, trait, title, meaning, advice) FINDING_##constant,
#include "diagnose/catalogue.def"
#undef FINDING
	FINDING_COUNT
};

struct entry {
	const char *id;
	enum finding_trait trait;
	const char *title;
	const char *meaning;
	const char *advice; /* the fix, unless the facts allow a more exact one */
};

extern const struct entry catalogue[FINDING_COUNT];
