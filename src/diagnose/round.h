/* A round is one result: the first, or the one after each change that was kept. */
#pragma once

#include "diagnose/rule.h"

/* A leaf that was reached. */
struct cause {
	const struct rule *rule; /* that documents its finding */
	struct finding *finding;
	const struct trial *fixed_by; /* or NULL */
	struct gpu_list gpus;         /* on which it was found */
	int round;
};

struct cause_list LIST_OF(struct cause);

/* One way down the tree, from a root. */
struct walk {
	const struct rule *root;
	struct scope scope;
	unsigned blocks; /* the capabilities that fail with it */
	struct line_list lines;
	struct cause_list causes;
};

struct walk_list LIST_OF(struct walk);

struct round {
	int number;
	const struct gpu_set *set;
	unsigned failed;          /* capabilities */
	struct trial_list trials; /* that were run on this result */
	const struct trial *kept; /* the one of them that leads to `next`, or NULL */
	struct round *next;
	struct change *whole_change; /* of all the rounds */
	struct walk_list walks;
	struct cause_list causes;
};

/* The rounds of a history, with no walk taken yet. Returns the first. */
struct round *rounds_new(const struct history *history, const struct request *request);
struct round *rounds_last(struct round *round);
/* The first round from this one on whose kept change helps the scope, or NULL. */
const struct round *round_that_helps(const struct round *round, const struct scope *scope);
struct cause *causes_find(struct cause_list causes, const struct rule *rule, const char *subject);
