/* Walks the table of rules. The record of a walk is the printed tree, and its leaves the findings.
 */
#pragma once

#include "diagnose/round.h"

/* Changes that are tried together. If they help, the ones that are not needed are left out. */
struct candidate {
	struct proposal_list proposals;
};

struct candidate_list LIST_OF(struct candidate);

/* Takes the walks, and adds their causes to the round. Later rounds must have been walked. */
void engine_walk(struct round *round, struct walk_list walks);
/* Adds what the rules on the walk's way propose, the likeliest first. */
void engine_propose(struct round *round, struct walk *walk, struct candidate_list *candidates);
