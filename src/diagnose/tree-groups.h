/* The headings of the tree. GPUs whose results are alike share one. */
#pragma once

#include "gpu/gpu.h"

struct branch_list LIST_OF(struct branch);

void tree_groups_add(struct branch_list *branches, const struct gpu *gpu, struct line_list lines);
struct line_list tree_groups_draw(struct branch_list branches);
/* Adds the lines under a heading, if there are any. */
void tree_add_section(struct line_list *tree, const char *title, struct line_list lines);
