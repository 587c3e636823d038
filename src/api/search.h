/* What the loaders have in common: how they search for manifests, and are told of others. */
#pragma once

#include "api/api.h"
#include "util/file.h"

/* The loader's own file. */
struct content search_read_loader(const struct loader *loader);
/* The first string compiled into it that holds `part`, and is a path if `part` has a slash. */
const char *search_built_in(struct content file, const char *part);
void search_add_manifest(struct loader *loader, const char *path);
void search_add_library(struct loader *loader, const char *name);
void search_directory(struct loader *loader, const char *directory, const char *pattern);
/* Whether a registered driver stays in the selection. One that kills the loader never does. */
bool search_keeps(const struct driver *driver, struct selection selection);
/* Sets a variable that lists manifests, as `select_drivers` does. */
bool search_list_manifests(struct change *change, const struct result *result, enum api_id api,
			   const char *variable, struct selection selection);
