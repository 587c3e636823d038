/*
 * Changes that might mend a failed result, the likeliest first, and how to judge
 * the result that follows one. None widens a job's share of the GPUs, and none
 * loads a library from a place that is not trusted.
 */
#pragma once

#include "diagnose/verdict.h"

struct remedy_list remedies_find(const struct machine *machine);
/* Changes that might bring the default display to the right device. */
struct remedy_list remedies_for_default_display(const struct machine *machine);
/* A link named libEGL.so, or NULL if one is not needed or cannot be made. */
struct remedy *remedy_for_unversioned(const struct machine *machine);
/* Whether the remedy only takes a variable or a path entry away. */
bool remedy_is_removal(const struct remedy *remedy);
/* The same removals, rewritten so that all of them can be made at once. */
struct remedy_list remedies_combine(const struct machine *machine, struct remedy_list removals);

/* How much better `after` is; 0 if it is not, or if it loses a GPU or a capability. */
long remedy_gain(const struct machine *before, const struct machine *after,
		 const struct remedy *remedy);

/* For the files of remedies.c and registration.c. */
struct remedy *remedy_new(enum remedy_kind kind, enum api_id api, const char *subject,
			  const char *detail);
void remedy_set(struct remedy *remedy, const char *name, const char *value);
/* Adds a file or link in the private directory, and returns its path; "" if there is no such
 * directory. */
const char *remedy_add_file(struct remedy *remedy, const struct host *host, const char *key,
			    const char *name, const char *content, const char *link);
/*
 * Makes the loader use `added`, if it is given, and every registered driver but
 * `dropped`. Returns false if that cannot be done here.
 */
bool remedy_register(struct remedy *remedy, const struct result *result,
		     const struct driver *dropped, const char *added, const char *added_manifest);
