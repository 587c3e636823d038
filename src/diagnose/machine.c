#include "diagnose/machine.h"

#include <string.h>

#include "report/knowledge.h"

static struct row *new_row(void)
{
	struct row *row = NEW(struct row);
	row->gpu = RECORD_NEW(gpu);
	row->hidden_by = "";
	return row;
}

static bool differ(const char *a, const char *b)
{
	return *a && *b && !text_is(a, b);
}

static bool agree(const char *a, const char *b)
{
	return *a && text_is(a, b);
}

bool gpus_are_same(const struct gpu *a, const struct gpu *b)
{
	bool shares_node = false;
	FOR_EACH (node, a->nodes) {
		shares_node = shares_node || texts_has(b->nodes, node);
	}
	return a->software == b->software && !differ(a->pci, b->pci) &&
	       (agree(a->pci, b->pci) || agree(a->uuid, b->uuid) || shares_node ||
		(a->cuda >= 0 && a->cuda == b->cuda));
}

static void absorb(struct row *row, const struct row *other)
{
	struct gpu *gpu = row->gpu;
	gpu->name = text_or(gpu->name, other->gpu->name);
	gpu->pci = text_or(gpu->pci, other->gpu->pci);
	gpu->uuid = text_or(gpu->uuid, other->gpu->uuid);
	gpu->driver_version = text_or(gpu->driver_version, other->gpu->driver_version);
	gpu->vendor_id = gpu->vendor_id ? gpu->vendor_id : other->gpu->vendor_id;
	gpu->cuda = gpu->cuda >= 0 ? gpu->cuda : other->gpu->cuda;
	row->card = row->card ? row->card : other->card;
	FOR_EACH (node, other->gpu->nodes) {
		texts_add(&gpu->nodes, node);
	}
	FOR_EACH (display, other->displays) {
		PUSH(row->displays, display);
	}
	FOR_EACH (processor, other->processors) {
		PUSH(row->processors, processor);
	}
}

/* A newcomer that has both a UUID and an address can tie two earlier rows together. */
static void add(struct machine *machine, struct row *newcomer)
{
	struct row *home = NULL;
	size_t kept = 0;
	FOR_EACH (row, machine->rows) {
		bool same = gpus_are_same(row->gpu, home ? home->gpu : newcomer->gpu);
		if (same && home) {
			absorb(home, row);
			continue;
		}
		if (same) {
			absorb(home = row, newcomer);
		}
		machine->rows.at[kept++] = row;
	}
	machine->rows.len = kept;
	if (!home) {
		PUSH(machine->rows, newcomer);
	}
}

static struct row *card_row(const struct host *host, const struct card *card)
{
	struct row *row = new_row();
	row->card = card;
	row->gpu->name = card->name;
	row->gpu->pci = card->pci;
	row->gpu->uuid = card->uuid;
	row->gpu->vendor_id = card->vendor_id;
	row->gpu->driver_version =
		text_is(card->kernel_driver, "nvidia") ? host->nvidia_version : "";
	FOR_EACH (node, card->nodes) {
		PUSH(row->gpu->nodes, node);
	}
	return row;
}

static struct row *display_row(struct device *display)
{
	struct row *row = new_row();
	struct gpu *gpu = row->gpu;
	PUSH(row->displays, display);
	bool software = display_is_software(display);
	gpu->software = software && !display->nodes.len;
	gpu->pci = display->pci;
	gpu->uuid = display->uuid;
	gpu->cuda = display->cuda;
	gpu->name = display->name;
	gpu->vendor_id = software ? 0 : vendor_from_text(display->vendor);
	FOR_EACH (node, display->nodes) {
		PUSH(gpu->nodes, node);
	}
	FOR_EACH (context, display->contexts) {
		/* A GPU that fell back to software has the software renderer's name and UUID. */
		if (software != gpu->software || !*context->renderer) {
			continue;
		}
		const char *mesa = strstr(context->version, "Mesa ");
		gpu->name = text_or(gpu->name, context->renderer);
		gpu->uuid = text_or(gpu->uuid, context->uuid);
		gpu->driver_version = mesa ? mesa : "";
		if (!gpu->vendor_id && !software) {
			gpu->vendor_id = vendor_from_text(
				text_append(context->vendor, " ", context->renderer));
		}
	}
	if (text_has_word(display->extensions, "EGL_NV_device_cuda")) {
		gpu->vendor_id = VENDOR_NVIDIA;
	}
	gpu->name = text_or(gpu->name, gpu->software ? "Mesa's software renderer" : "");
	return row;
}

/* AMD's query, and NVIDIA's on old drivers, give no PCI domain. */
static const char *full_address(const struct host *host, const struct device *processor)
{
	if (!text_starts(processor->pci, "0000:") ||
	    text_has_word(processor->extensions, "cl_khr_pci_bus_info")) {
		return processor->pci;
	}
	struct texts matches = {0};
	FOR_EACH (card, host->cards) {
		texts_add(&matches,
			  text_ends(card->pci, processor->pci + strlen("0000")) ? card->pci : "");
	}
	if (matches.len > 1 && !texts_has(matches, processor->pci)) {
		return "";
	}
	return matches.len == 1 ? matches.at[0] : processor->pci;
}

static struct row *processor_row(const struct host *host, struct device *processor)
{
	struct row *row = new_row();
	struct gpu *gpu = row->gpu;
	PUSH(row->processors, processor);
	gpu->software = processor_is_software(processor);
	gpu->name = processor->name;
	gpu->uuid = processor->uuid;
	gpu->driver_version = processor->driver_version;
	if (!gpu->software) {
		gpu->pci = full_address(host, processor);
		gpu->vendor_id = *vendor_name(processor->vendor_id)
					 ? processor->vendor_id
					 : vendor_from_text(processor->vendor);
	}
	return row;
}

static struct row *cuda_row(const struct cuda_device *device)
{
	struct row *row = new_row();
	row->gpu->name = device->name;
	row->gpu->uuid = device->uuid;
	row->gpu->pci = device->pci;
	row->gpu->cuda = device->ordinal;
	row->gpu->vendor_id = VENDOR_NVIDIA;
	return row;
}

static void finish_row(struct row *row)
{
	struct gpu *gpu = row->gpu;
	FOR_EACH (display, row->displays) {
		PUSH(gpu->egl, display_label(display));
	}
	FOR_EACH (processor, row->processors) {
		PUSH(gpu->opencl, processor_label(processor));
	}
	gpu->kernel_driver = row->card ? row->card->kernel_driver : "";
	if (!*gpu->name && row->card && *gpu->pci) {
		gpu->name = text_format(
			"%s %04x:%04x", text_or(vendor_name(gpu->vendor_id), "PCI device"),
			(unsigned)row->card->vendor_id, (unsigned)row->card->device_id);
	}
	gpu->name = text_or(gpu->name, text_or(gpu->kernel_driver, "unnamed device"));
}

struct machine *machine_join(const struct result *result, const struct request *request)
{
	struct machine *machine = NEW(struct machine);
	machine->result = result;
	machine->request = request;
	FOR_EACH (card, result->host->cards) {
		add(machine, card_row(result->host, card));
	}
	FOR_EACH (device, result->cuda_devices) {
		add(machine, cuda_row(device));
	}
	bool listed = false;
	FOR_EACH (display, result->devices[API_EGL]) {
		/* A driver without device enumeration is known only through a platform display. */
		if (display->kind == DISPLAY_DEVICE || (!listed && display_drawn(display))) {
			add(machine, display_row(display));
			listed = true;
		}
	}
	FOR_EACH (processor, result->devices[API_OPENCL]) {
		add(machine, processor_row(result->host, processor));
	}
	FOR_EACH (row, machine->rows) {
		finish_row(row);
		if (!machine->selected && *request->device &&
		    selector_matches(request->device, row->gpu)) {
			machine->selected = row;
		}
	}
	machine_judge_standing(machine);
	return machine;
}

static bool is_software_like(const struct row *row)
{
	return row->standing == STANDING_SOFTWARE || row->standing == STANDING_VIRTUAL;
}

static enum relation relate(const struct row *a, const struct row *b, const char **reason)
{
	const struct gpu *x = a->gpu;
	const struct gpu *y = b->gpu;
	if (a == b) {
		bool by_uuid = false;
		FOR_EACH (processor, a->processors) {
			FOR_EACH (display, a->displays) {
				const struct context *drawn = display_drawn(display);
				by_uuid = by_uuid ||
					  agree(processor->uuid,
						text_or(display->uuid, drawn ? drawn->uuid : ""));
			}
		}
		*reason = by_uuid || !*x->pci ? "same UUID" : "same PCI address";
		return RELATION_SAME;
	}
	if (is_software_like(a) && is_software_like(b)) {
		*reason = "both run on the CPU";
		return RELATION_UNKNOWN;
	}
	if (is_software_like(a) || is_software_like(b)) {
		*reason = "only one is a GPU";
	} else if (x->vendor_id && y->vendor_id && x->vendor_id != y->vendor_id) {
		*reason = "different vendors";
	} else if (differ(x->pci, y->pci)) {
		*reason = "different PCI addresses";
	} else if (differ(x->uuid, y->uuid)) {
		*reason = "different UUIDs";
	} else {
		*reason = "they give no UUID or address to compare";
		return RELATION_UNKNOWN;
	}
	return RELATION_DIFFERENT;
}

enum relation row_relation(const struct row *a, const struct row *b)
{
	const char *reason = NULL;
	return relate(a, b, &reason);
}

const char *row_relation_reason(const struct row *a, const struct row *b)
{
	const char *reason = NULL;
	relate(a, b, &reason);
	return reason;
}

struct row *machine_display_row(const struct machine *machine, const struct device *display)
{
	FOR_EACH (row, machine->rows) {
		FOR_EACH (own, row->displays) {
			if (own == display) {
				return row;
			}
		}
	}
	return NULL;
}

struct row *machine_processor_row(const struct machine *machine, const struct device *processor)
{
	FOR_EACH (row, machine->rows) {
		FOR_EACH (own, row->processors) {
			if (own == processor) {
				return row;
			}
		}
	}
	return NULL;
}

bool machine_includes(const struct machine *machine, const struct row *row)
{
	const struct row *selected = machine->selected;
	if (!selected || row == selected) {
		return true;
	}
	/* An unjoined row stays in only for the half that the selected one lacks. */
	return row && row_relation(row, selected) == RELATION_UNKNOWN &&
	       !(row->displays.len && selected->displays.len) &&
	       !(row->processors.len && selected->processors.len);
}

bool row_has_device(const struct row *row, enum api_id api)
{
	return api == API_EGL ? row->displays.len : row->processors.len;
}

const char *row_label(const struct row *row)
{
	const struct gpu *gpu = row->gpu;
	const char *place =
		text_or(gpu->pci, text_or(texts_join(gpu->egl, " "), texts_join(gpu->opencl, " ")));
	return *place ? text_format("%s (%s)", gpu->name, place) : gpu->name;
}

const struct node *row_main_node(const struct machine *machine, const struct row *row)
{
	return row->card && row->card->nodes.len
		       ? host_node(machine->result->host, row->card->nodes.at[0])
		       : NULL;
}
