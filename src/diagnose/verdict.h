/* Which capabilities hold: on one row, and on the machine. */
#pragma once

#include "diagnose/machine.h"

/* The display on which the row drew, in hardware if that is asked for; or NULL. */
struct device *row_renders(const struct row *row, bool in_hardware);
/* The OpenCL device on which its kernel ran, or NULL. */
const struct device *row_computes(const struct row *row);
/* The attempts that bear on the row. */
struct attempt_list row_attempts(const struct machine *machine, const struct row *row);
/* The attempt that proves interop or zero-copy on it, or NULL. */
const struct attempt *row_shares(const struct machine *machine, const struct row *row,
				 enum capability capability);
bool row_holds(const struct machine *machine, const struct row *row, enum capability capability);
/* How the GL and OpenCL devices of an attempt are related. */
enum relation attempt_relation(const struct machine *machine, const struct attempt *attempt);
/* The number of GPUs on which the capability holds. */
int machine_count(const struct machine *machine, enum capability capability);

/* The capabilities that a probe for `wanted` also settles. */
unsigned caps_settled(unsigned wanted);
struct verdicts machine_verdicts(const struct machine *machine);
/* Whether a wanted capability fails on this side for a reason that a change might mend. */
bool machine_is_sick(const struct machine *machine, enum api_id api);
/* Whether every device of this side that should work does. */
bool machine_side_works(const struct machine *machine, enum api_id api);

/* Whether a loaded kernel module shows that there is a GPU, although nothing else does. */
bool machine_misses_gpu(const struct machine *machine);
/* Whether an unregistered driver is plainly missed: there is no other, or it is a GPU's own. */
bool machine_lacks_driver(const struct machine *machine, enum api_id api, const char *library);

/* The row on which a platform display landed, or NULL if that is unknown. */
const struct row *machine_landing(const struct machine *machine, const struct device *display);
enum landing {
	LANDING_GOOD,
	LANDING_FAILS,
	LANDING_SOFTWARE,  /* although a GPU works */
	LANDING_OTHER_GPU, /* than those that count */
};
enum landing machine_default_landing(const struct machine *machine);
