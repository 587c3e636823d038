/* `egldoctor fleet`: many hosts, grouped. */
#pragma once

#include "output/output.h"

enum verdict {
	VERDICT_UNREADABLE,
	VERDICT_FAIL,
	VERDICT_PASS,
};

/* All that is kept of one report. It is one block from malloc, to outlive the report. */
struct member {
	enum verdict verdict;
	const char *host;
	const char *source;
	const char *findings; /* their IDs; or why the report is unreadable */
	const char *driver;
	struct member *next;
};

struct member_list LIST_OF(struct member);

/* `report` is NULL for one that is unreadable because of `error`. */
struct member *member_new(const struct report *report, const char *source, const char *error);
void write_fleet(const struct sink *sink, struct member_list members, bool as_json);
