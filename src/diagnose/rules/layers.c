/* Does a layer that the loader adds to every program break it? */
#include <string.h>

#include "diagnose/proposal.h"
#include "diagnose/rules/table.h"

static void propose_switching_off(const struct scope *scope, struct proposal_list *proposals)
{
	FOR_EACH (layer, scope_loader(scope)->layers) {
		const char *equals = strchr(layer->off_switch, '=');
		if (!equals) {
			continue;
		}
		struct proposal *proposal =
			proposal_add(proposals, CHANGE_SET_VARIABLE, layer->manifest,
				     layer->library->name, "Turn the layer off.");
		proposal->summary =
			text_format("The layer %s, which %s adds to every program, breaks %s.",
				    layer->library->name, layer->manifest, api_title(scope->api));
		change_set(proposal->change,
			   text_cut(layer->off_switch, (size_t)(equals - layer->off_switch)),
			   equals + 1);
	}
}

const struct rule layers_rules[] = {
	{"layer-breaks", ROOT_API, .question = "an implicit layer breaks it?",
	 .propose = propose_switching_off, .title = "an implicit layer breaks it",
	 .meaning =
		 "The loader puts some layers between every program and its driver. With this one turned off, "
		 "the probe gets further.",
	 .advice = "Turn the layer off, or remove its manifest."},
	{0},
};
