/* From facts to findings. It reads nothing but the report. */
#pragma once

#include "diagnose/engine.h"

/* Fills in the verdicts, findings, GPUs and tree. */
void diagnose(struct report *report);
/* The changes to try on the report's last result for this API, the likeliest first. */
struct candidate_list diagnose_candidates(const struct report *report, enum api_id api);
/* The changes to try for the warnings about this API in a result. */
struct candidate_list diagnose_side_candidates(const struct report *report,
					       const struct result *result, enum api_id api);
/* The changes to try on a traced program itself. */
struct candidate_list diagnose_program_candidates(const struct report *report);
/* The subjects of the findings that a rule stands for in a result. */
struct texts diagnose_subjects_of(const struct report *report, const struct result *result,
				  const char *rule);
