/* Looks into a shared library or a program without loading it. */
#pragma once

#include "util/text.h"

/* Why the file cannot be loaded into this program, or "". */
const char *elf_defect(const char *path);
/* Whether its dynamic string table holds this symbol or library name. */
bool elf_mentions(const char *path, const char *name);
/* The directories of its RPATH or RUNPATH. */
struct texts elf_run_path(const char *path);
