#include "host/state.h"

#include <stdlib.h>
#include <unistd.h>

#include "util/file.h"

#define MAX_HOLDERS 8

static int mib_in(const char *device, const char *name)
{
	const char *text = file_text(text_format("%s/%s", device, name));
	return *text ? (int)(strtoull(text, NULL, 10) >> 20) : -1;
}

static struct gpu_state *read_amdgpu(const struct card *card)
{
	const char *device = text_format("/sys/bus/pci/devices/%s", card->pci);
	int total = mib_in(device, "mem_info_vram_total");
	int used = mib_in(device, "mem_info_vram_used");
	if (total < 0 || used < 0) {
		return NULL;
	}
	struct gpu_state *state = RECORD_NEW(gpu_state);
	state->pci = card->pci;
	state->total_mib = total;
	state->free_mib = total > used ? total - used : 0;
	/* Each line ends with R for a page that is retired, P for pending and F for failed. */
	if (text_has(file_text(text_format("%s/ras/gpu_vram_bad_pages", device)), ": P")) {
		state->reset_reason = "it has bad memory pages that are waiting to be retired";
	}
	return state;
}

/* The process as a holder of one of the card's nodes, or NULL. */
static struct holder *as_holder(const char *process, const struct card *card)
{
	struct holder *holder = NULL;
	FOR_EACH (descriptor, file_list(text_format("%s/fd", process), "*")) {
		if (!texts_has(card->nodes, file_link_target(descriptor))) {
			continue;
		}
		holder = holder ? holder : RECORD_NEW(holder);
		const char *usage = text_field(
			file_text(text_format("%s/fdinfo/%s", process, path_base(descriptor))),
			"drm-memory-vram:");
		int mib = *usage ? (int)(strtoull(usage, NULL, 10) >> 10) : -1;
		holder->mib = mib > holder->mib ? mib : holder->mib;
	}
	if (holder) {
		holder->pid = text_number(path_base(process));
		holder->name = file_text(text_format("%s/comm", process));
	}
	return holder;
}

static struct holder *find_holder(struct holder_list holders, int pid)
{
	FOR_EACH (holder, holders) {
		if (holder->pid == pid) {
			return holder;
		}
	}
	return NULL;
}

static int compare_holders(const void *first, const void *second)
{
	return (*(struct holder *const *)second)->mib - (*(struct holder *const *)first)->mib;
}

/* In a container the driver gives the host's process numbers, so names come from the open nodes. */
static void name_holders(struct gpu_state *state, const struct card *card)
{
	struct holder_list unmatched = {0};
	FOR_EACH (process, file_list("/proc", "[0-9]*")) {
		struct holder *local = as_holder(process, card);
		if (!local || local->pid == getpid()) {
			continue;
		}
		struct holder *known = find_holder(state->holders, local->pid);
		if (known) {
			known->name = local->name;
		} else {
			PUSH(unmatched, local);
		}
	}
	FOR_EACH (local, unmatched) {
		PUSH(state->holders, local);
	}
	if (state->holders.len) {
		qsort((void *)state->holders.at, state->holders.len, sizeof(void *),
		      compare_holders);
	}
	state->holders.len = state->holders.len > MAX_HOLDERS ? MAX_HOLDERS : state->holders.len;
}

void state_read(struct result *result)
{
	FOR_EACH (card, result->host->cards) {
		struct gpu_state *state =
			text_is(card->kernel_driver, "amdgpu") ? read_amdgpu(card) : NULL;
		if (state) {
			PUSH(result->gpu_states, state);
		}
		FOR_EACH (known, result->gpu_states) {
			if (text_is(known->pci, card->pci) ||
			    (*card->uuid && text_is(known->uuid, card->uuid))) {
				name_holders(known, card);
			}
		}
	}
}
