/* `egldoctor diff`: the facts that can make a difference, and no time, name or UUID. */
#include <string.h>

#include "output/output.h"

static void put(json_t *facts, const char *name, const char *value)
{
	if (*value) {
		json_t *key = json_text(name);
		json_object_set_new(facts, json_string_value(key), json_text(value));
		json_decref(key);
	}
}

static void put_host(json_t *facts, const struct host *host)
{
	put(facts, "system", host->system);
	put(facts, "kernel", host->kernel);
	put(facts, "setting", host->settings);
	put(facts, "NVIDIA kernel module", host->nvidia_version);
	put(facts, "ulimit -v",
	    host->address_space_kib ? text_format("%d", host->address_space_kib) : "unlimited");
	FOR_EACH (variable, host->variables) {
		put(facts, text_format("variable %s", variable->name),
		    text_format("'%s'", text_or(variable->value, "")));
	}
	FOR_EACH (node, host->nodes) {
		put(facts, text_format("node %s", node->path),
		    node->error ? strerror(node->error) : "opens");
	}
}

static void put_stack(json_t *facts, const struct loader *loader, enum api_id api)
{
	put(facts, text_format("library %s", api_loader(api)),
	    text_or(loader->library->path, loader->library->error));
	FOR_EACH (driver, loader->drivers) {
		const struct library *library = driver->library;
		const char *state = text_or(library->path, text_or(library->error, library->name));
		put(facts,
		    text_format("%s driver %s", api_title(api),
				text_or(driver->manifest, library->name)),
		    driver->flaw ? text_format("dropped (%s)", flaw_names[driver->flaw]) : state);
	}
}

static json_t *facts_of(const struct report *report)
{
	const struct result *result = report->history->result;
	json_t *facts = json_object();
	for (enum capability cap = 0; cap < CAP_COUNT; cap++) {
		put(facts, text_format("capability %s", capability_names[cap]),
		    status_names[report->capabilities.of[cap]]);
	}
	put_host(facts, result->host);
	put_stack(facts, result->loaders[API_EGL], API_EGL);
	put_stack(facts, result->loaders[API_OPENCL], API_OPENCL);
	for (size_t i = 0; i < report->gpus.len; i++) {
		const struct gpu *gpu = report->gpus.at[i];
		put(facts, text_format("device %zu", i),
		    text_append(gpu->name, ", driver ", gpu->driver_version));
	}
	/* Each stage as it ended on the device that did worst. */
	for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
		const struct step *worst = NULL;
		FOR_EACH (step, result->steps) {
			bool aside = text_has(step->subject, " display") ||
				     (step->stage == STAGE_CL_DEVICES && step->code == -1);
			worst = step->stage == stage && !aside &&
						(!worst || step->status > worst->status)
					? step
					: worst;
		}
		if (worst) {
			put(facts, text_format("stage %s", stage_names[stage]),
			    worst->status == STATUS_PASS ? "pass" : step_describe(worst));
		}
	}
	FOR_EACH (finding, report->findings) {
		put(facts, text_format("finding %s", finding->id),
		    severity_names[finding->severity]);
	}
	return facts;
}

bool write_diff(const struct sink *sink, const struct report *old, const struct report *now,
		bool as_json)
{
	json_t *before = facts_of(old);
	json_t *after = facts_of(now);
	json_t *all = json_copy(before);
	json_t *changes = json_array();
	json_object_update(all, after);
	const char *name = NULL;
	json_t *unused = NULL;
	json_object_foreach(all, name, unused)
	{
		json_t *from = json_object_get(before, name);
		json_t *to = json_object_get(after, name);
		if (json_equal(from, to)) {
			continue;
		}
		json_array_append_new(changes, json_pack("{s:s,s:O?,s:O?}", "name", name, "old",
							 from, "new", to));
		if (!as_json) {
			fprintf(sink->file, "%s: %s -> %s\n", sink_text(sink, TINT_BOLD, name),
				sink_text(sink, TINT_NONE,
					  text_or(json_string_value(from), "(none)")),
				sink_text(sink, TINT_NONE,
					  text_or(json_string_value(to), "(none)")));
		}
	}
	bool differs = json_array_size(changes) > 0;
	if (as_json) {
		sink_json(sink,
			  json_pack("{s:i,s:O}", "schema", REPORT_SCHEMA, "changes", changes));
	} else if (!differs) {
		fputs("No differences.\n", sink->file);
	}
	json_decref(json_pack("[o,o,o,o]", before, after, all, changes));
	return differs;
}
