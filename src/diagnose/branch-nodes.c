/* Is the hardware within reach? The kernel driver, the device nodes, and whether there is a GPU at
 * all. */
#include <errno.h>
#include <string.h>

#include "diagnose/advice.h"
#include "diagnose/inquiry.h"
#include "report/knowledge.h"

static bool has_driver(const struct loader *loader, const char *names)
{
	FOR_EACH (driver, loader->drivers) {
		if (text_matches(path_base(driver->library->name), names)) {
			return true;
		}
	}
	return false;
}

static struct texts needed_nodes(const struct walk *walk)
{
	const struct inquiry *inquiry = walk->inquiry;
	const struct card *card = walk->row ? walk->row->card : NULL;
	struct texts paths = {0};
	if (card && card->nodes.len) {
		PUSH(paths, card->nodes.at[0]);
	}
	if (card && text_is(card->kernel_driver, "nvidia")) {
		PUSH(paths, "/dev/nvidiactl");
		texts_add(&paths, walk->api == API_OPENCL ? "/dev/nvidia-uvm" : "");
	} else if (card && walk->api == API_OPENCL &&
		   has_driver(inquiry->result->loaders[API_OPENCL], "libamdocl*")) {
		PUSH(paths, "/dev/kfd");
	}
	/* Any other node counts only if the driver complains of it. */
	FOR_EACH (step, inquiry->result->steps) {
		bool is_ours = (step->stage >= STAGE_CL_LOAD) == (walk->api == API_OPENCL) &&
			       step->status == STATUS_FAIL;
		FOR_EACH (node, is_ours ? inquiry->host->nodes : (struct node_list){0}) {
			if (text_has(step->output, node->path) &&
			    (!walk->row || texts_has(walk->row->gpu->nodes, node->path))) {
				texts_add(&paths, node->path);
			}
		}
	}
	return paths;
}

static void explain_node(struct walk *walk, const struct node *node)
{
	const struct host *host = walk->inquiry->host;
	int vendor_id = walk->row ? walk->row->gpu->vendor_id : 0;
	const char *path = node->path;
	struct finding *finding = NULL;
	if (node->error == ENOENT) {
		finding =
			conclude(walk, FINDING_NODE_MISSING, path,
				 "%s does not exist, and %s needs it.", path, api_title(walk->api));
		if (vendor_id == VENDOR_NVIDIA && !host_is(host, "container")) {
			texts_add(&finding->fix->commands,
				  "nvidia-modprobe -c 0 && nvidia-modprobe -u -c 0");
		} else {
			advise_passing(finding->fix, host, vendor_id, path);
		}
	} else if (node->error == EACCES) {
		finding = conclude(walk, FINDING_NODE_DENIED, path,
				   "This user may not open %s (EACCES).", path);
		add_evidence(finding,
			     "its mode is %04o and its group %s; this process is in groups %s",
			     (unsigned)node->mode,
			     text_append(text_format("%d", node->gid), " ", node->group),
			     texts_join(host->groups, ", "));
		advise_group(finding->fix, host, node);
	} else if (node->error == EPERM || !node->error) {
		finding = conclude(
			walk, FINDING_NODE_BLOCKED, path,
			node->error ? "A device cgroup blocks %s (EPERM)."
				    : "%s is not the GPU's node: something else is in its place.",
			path);
		advise_passing(finding->fix, host, vendor_id, path);
	} else {
		conclude(walk, FINDING_NODE_DEAD, path, "Opening %s fails: %s.", path,
			 strerror(node->error));
	}
}

bool branch_nodes(struct walk *walk)
{
	const struct card *card = walk->row ? walk->row->card : NULL;
	if (card && !*card->kernel_driver && !card->nodes.len) {
		ask(walk, "kernel driver bound?", false, "");
		conclude(walk, FINDING_NO_KERNEL_DRIVER, card->pci,
			 "No kernel driver is bound to %s.", row_label(walk->row));
		return true;
	}
	struct texts paths = needed_nodes(walk);
	struct texts closed = {0};
	FOR_EACH (path, paths) {
		const struct node *node = host_node(walk->inquiry->host, path);
		if (node && (node->error || !node->is_device)) {
			PUSH(closed, path);
			explain_node(walk, node);
		}
	}
	if (paths.len) {
		ask(walk, "device nodes open?", !closed.len,
		    texts_join(closed.len ? closed : paths, ", "));
	}
	return closed.len;
}

static bool explain_left_out(struct walk *walk)
{
	const struct host *host = walk->inquiry->host;
	FOR_EACH (row, walk->inquiry->machine->rows) {
		if (row->standing == STANDING_LEFT_OUT && row->card) {
			struct finding *finding = conclude(walk, FINDING_GPU_NOT_PASSED, "GPU",
							   "%s is on this machine, but %s.",
							   row_label(row), row->gpu->remark);
			advise_passing(finding->fix, host, row->gpu->vendor_id,
				       row->card->nodes.len ? row->card->nodes.at[0] : "");
			return true;
		}
	}
	return false;
}

static void explain_unseen_nvidia(struct walk *walk)
{
	struct row *row = NEW(struct row);
	*row = (struct row){.gpu = RECORD_NEW(gpu), .answers = {row, row}};
	row->gpu->name = "the NVIDIA GPU";
	row->gpu->vendor_id = VENDOR_NVIDIA;
	walk->row = row;
	if (!branch_drivers(walk)) {
		branch_no_device(walk);
	}
	walk->row = NULL;
}

void branch_no_gpu(struct walk *walk)
{
	const struct inquiry *inquiry = walk->inquiry;
	const struct device *display = NULL;
	FOR_EACH (row, inquiry->machine->rows) {
		display = display || !machine_includes(inquiry->machine, row)
				  ? display
				  : row_renders(row, false);
	}
	if (explain_left_out(walk) || !display || !walk->blocks) {
		return;
	}
	if (machine_misses_gpu(inquiry->machine)) {
		explain_unseen_nvidia(walk);
		return;
	}
	/* With no view of the bus, a driver that was dropped may well be the GPU's. */
	FOR_EACH (driver, inquiry->host->pci_visible ? (struct driver_list){0}
						     : inquiry->result->loaders[API_EGL]->drivers) {
		explain_dropped_driver(walk, driver);
	}
	struct finding *finding =
		conclude(walk, FINDING_NO_GPU, "GPU", "Rendering is in SOFTWARE, on %s: %s.",
			 display_drawn(display)->renderer,
			 inquiry->machine->selected ? "--device names a software device"
						    : "no GPU was found");
	if (!inquiry->machine->selected) {
		add_evidence(finding,
			     inquiry->host->pci_visible
				     ? "the PCI bus has no GPU, and no driver offers one"
				     : "no driver offers one, and sysfs does not show the PCI bus");
	}
	FOR_EACH (driver, inquiry->result->loaders[API_EGL]->drivers) {
		if (driver->flaw || !driver->library->has_entry) {
			add_evidence(finding, "%s (%s) is registered, but is dropped",
				     driver->library->name, driver->manifest);
		} else if (text_has(driver->library->name, "nvidia")) {
			add_evidence(finding, "%s loads, but NVIDIA's kernel module is not loaded",
				     driver->library->name);
		}
	}
}
