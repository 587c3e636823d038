/* The GPUs that the kernel shows, and their device nodes. */
#pragma once

#include "report/result.h"

/* Fills in the cards, their nodes and the NVIDIA kernel module. */
void cards_read(struct host *host);
/* These take the text of /proc/driver/nvidia/version, and of a GPU's information file there. */
const char *cards_parse_nvidia_version(const char *text);
void cards_parse_nvidia(struct card *card, const char *information);
/* After the drivers have run: marks the nodes that were missing and are now there. */
void cards_note_created_nodes(const struct host *host);
