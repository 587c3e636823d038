/* The files that register drivers, read as strictly as their loaders read them. */
#pragma once

#include "report/library.h"
#include "util/file.h"

/* One manifest, judged by the rules of that kind of loader. */
struct driver *manifest_read(const char *path, enum loader_kind kind);
/* The same for its content: sets the driver's flaw and library name. */
void manifest_parse(struct driver *driver, struct content file, enum loader_kind kind);
/* A JSON manifest that names the library. `more` is further members of ICD, or "". */
const char *manifest_json(const char *library, const char *more);
