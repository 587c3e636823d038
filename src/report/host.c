#include "report/host.h"

const struct node *host_node(const struct host *host, const char *path)
{
	FOR_EACH (node, host->nodes) {
		if (text_is(node->path, path)) {
			return node;
		}
	}
	return NULL;
}

bool host_is(const struct host *host, enum setting setting)
{
	return text_has_word(host->settings, setting_names[setting]);
}

const char *host_variable(const struct host *host, const char *name)
{
	return variables_text(host->variables, name);
}

struct variables host_summary(const struct host *host)
{
	const char *limit = text_format("%d", host->address_space_kib);
	const char *const facts[][2] = {
		{"system", host->system},
		{"kernel", host->kernel},
		{"architecture", host->machine},
		{"setting", host->settings},
		{"NVIDIA kernel module", host->nvidia_version},
		{"ulimit -v", host->address_space_kib ? limit : "unlimited"},
		{"own libraries", texts_join(host->own_libraries, ", ")},
	};
	struct variables summary = {0};
	for (size_t i = 0; i < COUNT(facts); i++) {
		summary = variables_with(summary, facts[i][0], facts[i][1]);
	}
	return summary;
}
