/* Reads the machine from files and variables. Nothing here loads a driver or opens a node. */
#pragma once

#include "report/report.h"

/* Call it before any driver runs: run as root, a driver may create device nodes. */
struct host *host_read(void);
/* The same machine as a process with this change would see it. */
struct host *host_with(const struct host *host, const struct change *change);

/* Fills in the GPUs, their nodes and the NVIDIA kernel module. */
void host_read_cards(struct host *host);
/* These take the text of /proc/driver/nvidia/version, and of a GPU's information file there. */
const char *nvidia_parse_version(const char *text);
void card_parse_nvidia(struct card *card, const char *information);
/* After the drivers have run: marks the nodes that were missing and are now there. */
void host_note_created_nodes(const struct host *host);

/* Given the loader's path, fills in its kind, its search path and the drivers that it will find. */
void loader_read(struct loader *loader, enum api_id api, const struct host *host);

/* Every file of this name in the places where libraries are kept. `hints` adds directories. */
struct library_file_list libraries_find(const struct host *host, const char *name,
					struct texts hints);
/* Whether the first file of this name in the dynamic linker's directories can be loaded. */
bool library_is_on_path(const struct host *host, const char *name);
/* The drivers that are installed, but that the loader was not told of. */
struct unregistered_driver_list libraries_find_strays(const struct host *host,
						      const struct loader *loader, enum api_id api);
/* Whether it is outside the working directory, and no other user could have put it there. */
bool path_is_trusted(const char *path);

/* Why the file cannot be loaded into this program, or "". */
const char *elf_defect(const char *path);
/* Whether the library's dynamic string table holds this symbol or library name. */
bool elf_mentions(const char *path, const char *name);
