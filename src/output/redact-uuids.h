/* Replaces each UUID by a number, the same wherever it stands, so that GPUs still join. */
#pragma once

#include "util/text.h"

/* `seen` holds the UUIDs that have a number so far. */
const char *redact_uuids(struct texts *seen, const char *text);
/* A card's serial, in the form that it has after "GPU-" in a redacted mask. */
const char *redact_serial(struct texts *seen, const char *serial);
