#pragma once

#include "diagnose/inquiry.h"

/* The results for each device, with the questions that were asked under each failure. */
struct line_list tree_draw(const struct inquiry *inquiry);
