/* --device: egl:N, cuda:N, a PCI address, a UUID or a device node. */
#include <string.h>

#include "diagnose/machine.h"
#include "report/identity.h"

static int index_after(const char *selector, const char *prefix)
{
	return text_starts(selector, prefix) ? text_number(selector + strlen(prefix)) : -1;
}

static const char *node_path(const char *selector)
{
	if (text_matches(selector, "renderD[0-9]* card[0-9]*")) {
		return text_format("/dev/dri/%s", selector);
	}
	return text_starts(selector, "/dev/") ? selector : "";
}

bool selector_is_valid(const char *selector)
{
	return index_after(selector, "egl:") >= 0 || index_after(selector, "cuda:") >= 0 ||
	       *pci_parse(selector) || *uuid_parse(selector) || *node_path(selector);
}

bool selector_matches(const char *selector, const struct gpu *gpu)
{
	return texts_has(gpu->egl, text_format("egl:%d", index_after(selector, "egl:"))) ||
	       (gpu->cuda >= 0 && gpu->cuda == index_after(selector, "cuda:")) ||
	       (*gpu->pci && text_is(gpu->pci, pci_parse(selector))) ||
	       (*gpu->uuid && text_is(gpu->uuid, uuid_parse(selector))) ||
	       texts_has(gpu->nodes, node_path(selector));
}
