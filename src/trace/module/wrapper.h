/* What happens around each set-up call. */
#pragma once

#include "trace/module/events.h"
#include "trace/module/thunks.h"

/* wrapper.c: logs the call before it is made, so that a crash or a hang has a name, and after. */
word wrapper_call(const struct invocation *invocation);
/* The same, but a loader's own calls and each frame's repetitions are not logged. */
handler wrapper_handle;

/* arguments.c: logs an EVENT_ENTER, with copies of what the arguments point to. */
void arguments_log(const struct invocation *invocation);
/* The call's argument of this kind; 0 if it has none. */
word arguments_get(const struct invocation *invocation, enum parameter_kind kind);

#define MAX_HANDLES 64

/* What the driver says of the device that a call was about. */
struct answers {
	char name[256];
	uint8_t uuid[16];
	bool software;
	char build_log[2048];
};

/* queries.c: asks, by calls that cannot fail or change what the program sees. */
void queries_ask(const struct invocation *invocation, const struct leave_facts *facts,
		 struct answers *answers);
/* Notes OpenCL devices that a driver has listed: only those are safe to ask about. */
void queries_note_devices(const word *devices, size_t count);
