/* The table of commands, and the help that is made from it. */
#pragma once

#include "cli/options.h"

/* The first is the default. Ends with a row that has no name. */
extern const struct command commands[];

/* Exits with a list of the commands if there is no such one. */
const struct command *table_find(const char *name);
/* The help of one command, or the general one for NULL. */
void table_print_help(const struct command *command);
