#include "report/names.h"

#include "util/text.h"

/* clang-format off */
#define ENUM_NAME(constant, name) name,
#define DEFINE_NAMES(tag, ROWS) const char *const tag##_names[] = {ROWS(ENUM_NAME) NULL};
NAMED_ENUMS(DEFINE_NAMES)

#define API_NAME(F, constant, name, ...) #name,
#define API_PREFIX(F, constant, name, prefix, ...) #prefix,
const char *const api_id_names[] = {APIS(API_NAME, _) "sharing", "unknown", NULL};
static const char *const api_prefixes[] = {APIS(API_PREFIX, _)};

#define ROW_NAME(constant, name, ...) name,
const char *const stage_names[] = {STAGES(ROW_NAME) NULL};
const char *const capability_names[] = {CAPABILITIES(ROW_NAME) NULL};

#define STAGE_ROW(constant, name, api, phase) {API_##api, PHASE_##phase},
static const struct { enum api_id api; enum phase phase; } stages[] = {STAGES(STAGE_ROW)};

#define CAPABILITY_ROW(constant, name, api, proof) {API_##api, PROOF_##proof},
static const struct { enum api_id api; enum proof proof; } capabilities[] = {CAPABILITIES(CAPABILITY_ROW)};
/* clang-format on */

int names_find(const char *const *names, const char *name)
{
	for (int i = 0; names[i]; i++) {
		if (text_is(names[i], name)) {
			return i;
		}
	}
	return -1;
}

const char *names_join(const char *const *names, const char *separator)
{
	const char *joined = "";
	for (; *names; names++) {
		joined = text_append(joined, separator, *names);
	}
	return joined;
}

const char *api_prefix(enum api_id api)
{
	return api_prefixes[api];
}

enum api_id stage_api(enum stage stage)
{
	return stages[stage].api;
}

enum phase stage_phase(enum stage stage)
{
	return stages[stage].phase;
}

enum stage stage_of(enum api_id api, enum phase phase)
{
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
		if (stages[stage].api == api && stages[stage].phase >= phase) {
			return stage;
		}
	}
	return STAGE_UNKNOWN;
}

enum api_id capability_api(enum capability capability)
{
	return capabilities[capability].api;
}

enum proof capability_proof(enum capability capability)
{
	return capabilities[capability].proof;
}

unsigned caps_of(enum api_id api)
{
	unsigned caps = 0;
	for (enum capability cap = 0; cap < CAP_COUNT; cap++) {
		if (capabilities[cap].api == api) {
			caps |= CAP(cap);
		}
	}
	return caps;
}

enum capability capability_of(enum api_id api)
{
	return (enum capability)__builtin_ctz(caps_of(api));
}

unsigned caps_needing(enum api_id api)
{
	bool shares = api == API_EGL || api == API_OPENCL;
	return caps_of(api) | (shares ? CAPS_SHARING : 0);
}

const char *caps_join(unsigned caps, const char *separator)
{
	const char *joined = "";
	for (int cap = 0; cap < CAP_COUNT; cap++) {
		if (caps & CAP(cap)) {
			joined = text_append(joined, separator, capability_names[cap]);
		}
	}
	return joined;
}

unsigned verdicts_with(struct verdicts verdicts, enum status status)
{
	unsigned caps = 0;
	for (int cap = 0; cap < CAP_COUNT; cap++) {
		if (verdicts.of[cap] == status) {
			caps |= CAP(cap);
		}
	}
	return caps;
}

bool status_is_fatal(enum status status)
{
	return status == STATUS_CRASH || status == STATUS_EXIT || status == STATUS_TIMEOUT;
}

bool route_is_zero_copy(enum route route)
{
	return route == ROUTE_GL_SHARING || route == ROUTE_OPAQUE_FD || route == ROUTE_DMA_BUF ||
	       route == ROUTE_EGL_IMAGE;
}
