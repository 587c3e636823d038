/* A whole run: from a request to a diagnosed report, with no worker left behind. */
#pragma once

#include "run/survey.h"

/* A check with its trials. `to_apply` verifies every fix, for a caller that will apply them. */
struct report *examine_check(struct request *request, bool to_apply);
/* A survey for another purpose, with no trials. */
struct report *examine_survey(struct request *request, enum purpose purpose);
