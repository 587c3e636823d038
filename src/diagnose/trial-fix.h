/* Gives a cause the fix that a trial has tested. */
#pragma once

#include "diagnose/round.h"

/* The change that was kept in `helping` becomes the fix of a cause that was found in `round`. */
void trial_fix_give(struct cause *cause, const struct scope *scope, const struct round *round,
		    const struct round *helping, const struct proposal *proposal);
/* The same for a warning, if a change that the rule proposed has passed beside the probe. */
void trial_fix_give_aside(struct cause *cause, const struct scope *scope, const struct round *round,
			  const struct rule *proposer);
