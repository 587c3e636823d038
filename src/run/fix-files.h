/* Writes the files that a change needs: for a trial, or for good. */
#pragma once

#include "report/report.h"

/*
 * The same change with its files in a temporary directory, which is removed at
 * exit. NULL if there is nowhere to write them.
 */
const struct change *fix_files_stage(const struct change *change, const struct host *host);
/* For record_map_texts: puts the lasting paths in place of the temporary ones. */
const char *fix_files_unstage(const char *text, void *host);
void fix_files_remove_staged(void);
/* Writes them where the change says, in the user's private directory. Exits if it cannot. */
void fix_files_install(const struct change *change, const struct host *host);
