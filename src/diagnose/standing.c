/* Decides which GPUs were given to this process, and so must work. */
#include <errno.h>
#include <string.h>

#include "diagnose/verdict.h"
#include "report/knowledge.h"

#define ATI_ES1000 0x515e /* a server's management chip */

static bool card_is_gpu(const struct card *card)
{
	if (kernel_driver_is_virtual(card->kernel_driver) ||
	    (card->vendor_id == VENDOR_AMD && card->device_id == ATI_ES1000)) {
		return false;
	}
	return *vendor_name(card->vendor_id) ||
	       (card->nodes.len && !text_has(card->nodes.at[0], "/card"));
}

static bool node_is_withheld(const struct node *node)
{
	return node->error == EPERM || (!node->error && !node->is_device);
}

static const char *why_left_out(const struct machine *machine, const struct row *row)
{
	const struct host *host = machine->result->host;
	const struct node *node = row_main_node(machine, row);
	if (text_matches(row->card->kernel_driver, "vfio* pci-stub")) {
		return "set aside for a virtual machine";
	}
	if (!node || node->error == ENOENT) {
		if (!host->private_dev) {
			return "";
		}
		return node ? text_format("%s was not passed in", node->path)
			    : "it has no device node here";
	}
	/* A cgroup that blocks some GPUs is an allocation; one that blocks all is a fault, outside
	 * a job. */
	bool others_open = host_is(host, "slurm") &&
			   !variables_get(host->variables, "SLURM_JOB_GPUS") &&
			   !variables_get(host->variables, "SLURM_STEP_GPUS");
	FOR_EACH (other, machine->rows) {
		const struct node *sibling = row_main_node(machine, other);
		others_open =
			others_open || (sibling && card_is_gpu(other->card) &&
					sibling->error != ENOENT && !node_is_withheld(sibling));
	}
	return node_is_withheld(node) && others_open
		       ? text_format("%s is withheld from this job", node->path)
		       : "";
}

static void judge_presence(const struct machine *machine, struct row *row)
{
	bool works = row_renders(row, true) || row->processors.len || row->gpu->cuda >= 0;
	if (row->gpu->software) {
		row->standing = STANDING_SOFTWARE;
	} else if (row->card && !works && !card_is_gpu(row->card)) {
		row->standing = STANDING_VIRTUAL;
		row->gpu->remark = "display-only or virtual";
	} else if (row->card && !works && *(row->gpu->remark = why_left_out(machine, row))) {
		row->standing = STANDING_LEFT_OUT;
	}
}

/* The GPUs that CUDA_VISIBLE_DEVICES names, taking CUDA's order to be that of the PCI bus. */
static struct row_list named_rows(struct row_list rows, const char *value)
{
	struct row_list named = {0};
	FOR_EACH (entry, text_split(value, ",")) {
		const char *word = text_trim(entry);
		size_t before = named.len;
		FOR_EACH (row, rows) {
			int rank = 0;
			FOR_EACH (other, rows) {
				int order = strcmp(other->gpu->pci, row->gpu->pci);
				rank += order < 0 || (order == 0 && other_at < row_at);
			}
			if (rank == text_number(word) || text_starts(word, "MIG-") ||
			    (text_starts(word, "GPU-") && word[4] &&
			     strncasecmp(row->gpu->uuid, word + 4, strlen(word + 4)) == 0)) {
				PUSH(named, row);
			}
		}
		/* CUDA stops at the first entry that it cannot place. */
		if (named.len == before) {
			break;
		}
	}
	return named;
}

static void judge_visibility(struct machine *machine, int vendor_id, const char *name,
			     const char *value)
{
	struct row_list rows = {0};
	size_t seen = 0;
	FOR_EACH (row, machine->rows) {
		if (row->gpu->vendor_id == vendor_id && row->standing == STANDING_GIVEN &&
		    !text_is(row->gpu->kernel_driver, "nouveau")) {
			PUSH(rows, row);
			seen += row->gpu->cuda >= 0 || row->processors.len;
		}
	}
	/* What the driver lists is the truth. The variable is read only where the driver lists too
	 * few. */
	struct row_list named = named_rows(rows, value);
	FOR_EACH (row, rows) {
		bool visible = row->gpu->cuda >= 0 || row->processors.len;
		FOR_EACH (other, named) {
			visible = visible || (other == row && seen < named.len);
		}
		if (!visible) {
			row->standing = STANDING_HIDDEN;
			row->hidden_by = name;
			row->gpu->remark = text_format("hidden by %s", name);
		}
	}
}

static bool is_anonymous(const struct row *row)
{
	return !*row->gpu->pci && !*row->gpu->uuid && !row->gpu->nodes.len;
}

/* Some drivers list the GPUs that the job may not use, and then cannot say which they are. */
static void excuse_forbidden_entries(struct machine *machine)
{
	size_t unlisted = 0;
	FOR_EACH (row, machine->rows) {
		unlisted += row->standing == STANDING_LEFT_OUT && !row->displays.len;
	}
	FOR_EACH (row, machine->rows) {
		if (unlisted && row->standing == STANDING_GIVEN && is_anonymous(row) &&
		    row->displays.len && display_failure(row->displays.at[0])) {
			row->standing = STANDING_LEFT_OUT;
			row->gpu->remark = "probably a GPU that this job may not use";
			unlisted--;
		}
	}
}

static void find_stand_in(const struct machine *machine, struct row *row, enum api_id api)
{
	FOR_EACH (other, machine->rows) {
		bool free = row_has_device(other, api) && other->standing == STANDING_GIVEN &&
			    row_relation(row, other) == RELATION_UNKNOWN;
		FOR_EACH (rival, free ? machine->rows : (struct row_list){0}) {
			free = free && (rival == other || rival->answers[api] != other ||
					!rival->card != !row->card);
		}
		if (free) {
			row->answers[api] = other;
			row->gpu->remark = "not joined: it may be the same GPU as another row";
			other->gpu->remark = row->gpu->remark;
			return;
		}
	}
}

void machine_judge_standing(struct machine *machine)
{
	const struct host *host = machine->result->host;
	FOR_EACH (row, machine->rows) {
		row->answers[API_EGL] = row->answers[API_OPENCL] = row;
		judge_presence(machine, row);
	}
	excuse_forbidden_entries(machine);
	const int vendors[] = {VENDOR_NVIDIA, VENDOR_AMD, VENDOR_INTEL};
	for (size_t i = 0; i < COUNT(vendors); i++) {
		FOR_EACH (name, text_split(vendor_visibility_variables(vendors[i]), " ")) {
			if (variables_get(host->variables, name)) {
				judge_visibility(machine, vendors[i], name,
						 variables_get(host->variables, name));
			}
		}
	}
	FOR_EACH (row, machine->rows) {
		struct gpu *gpu = row->gpu;
		const struct node *node = row_main_node(machine, row);
		gpu->allocated = row->standing == STANDING_GIVEN;
		gpu->usable = (gpu->allocated || gpu->software) && !(node && node->error);
		if (gpu->allocated && !gpu->usable) {
			gpu->remark = text_format("%s: %s", node->path, strerror(node->error));
		} else if (gpu->allocated && is_anonymous(row)) {
			gpu->remark = "not joined: it gives no UUID or PCI address";
		}
		bool is_gpu =
			row->standing != STANDING_SOFTWARE && row->standing != STANDING_VIRTUAL;
		row->counted =
			machine->selected ? row == machine->selected && is_gpu : gpu->allocated;
		if (row->counted) {
			PUSH(machine->counted, row);
		}
	}
	FOR_EACH (row, machine->counted) {
		for (enum api_id api = API_EGL; api <= API_OPENCL; api++) {
			if (!row_has_device(row, api)) {
				find_stand_in(machine, row, api);
			}
		}
	}
}
