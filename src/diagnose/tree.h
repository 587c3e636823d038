#pragma once

#include "diagnose/round.h"

/* The results on each device, with the record of the walk under each failure. */
struct line_list tree_draw(const struct round *first, struct cause_list causes);
