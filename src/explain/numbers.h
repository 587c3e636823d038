/* Finds the whole numbers in a line, and says what the words around each make of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum number_lead {
	LEAD_NONE,
	LEAD_ASIDE,      /* in brackets, or ending the line after a colon */
	LEAD_RESULT,     /* "returned -9", "failed: -9", "vkCreateDevice: -9" */
	LEAD_ERROR,      /* "error -9", "err = -9" */
	LEAD_ERROR_CODE, /* "error code -9" */
};

struct number {
	int value;
	size_t start;
	size_t end;
	bool hexadecimal;
	/* Hexadecimal digits with no 0x, as Qt prints them: the value if they are, or else 0. */
	int unmarked;
	enum number_lead lead;
	bool is_whole_line; /* with its lead, and punctuation */
};

/* Finds the next number from number->end on; start with that at 0. */
bool numbers_next(const char *line, struct number *number);
/* Fills in `lead` and `is_whole_line`. */
void numbers_read_lead(const char *line, struct number *number);
