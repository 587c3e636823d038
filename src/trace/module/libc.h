/* The traced program's own C library: the functions of it that are watched, and its state. */
#pragma once

#include "trace/module/thunks.h"

/* Sees each object that the program links to, in order, and hooks those that are the C library. */
void libc_note_object(const struct link_map *map);
/* From here on the C library's variables are set up. */
void libc_note_ready(void);

/* The C library's own function of this name, or 0. */
word libc_function(const char *name);
/* The calling thread's errno. */
int *libc_errno(void);
/* The environment as it is now; never NULL. */
char *const *libc_environment(void);

/* dlerror.c: why a dlopen failed. */
extern const struct hook dlerror_hooks[];
/* Logs how this thread's last dlopen ended, if that is not yet known. The program sees no change.
 */
void dlerror_collect(void);

/* variables.c: the variables that egldoctor asked for, and the address-space limit. */
extern const struct hook variables_hooks[];
/* Logs them, if they have changed. */
void variables_note(void);
void variables_note_exit(void);

/* children.c: the programs that it starts, and how they end. */
extern const struct hook children_hooks[];
/* Copies an environment without this module. `room` has children_environment_size bytes. */
char **children_environment(char *const *environment, void *room);
size_t children_environment_size(char *const *environment);
