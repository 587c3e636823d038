/* Turns the trials that helped into findings with fixes. */
#pragma once

#include "diagnose/inquiry.h"

struct story {
	struct inquiry *first; /* of the environment as it was found */
	struct inquiry *last;  /* after every change that helped */
	struct cause_list causes;
};

struct story cures_tell(const struct history *history, const struct request *request);
/* Makes the change the finding's fix. */
void fix_with_change(struct fix *fix, struct change *change, const char *text, bool verified);
