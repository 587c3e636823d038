/* `egldoctor devices`: one row for each physical GPU. */
#include "output/output.h"

struct texts listing_problems(const struct report *report)
{
	const struct result *result = report->history->result;
	struct texts problems = {0};
	FOR_EACH (step, result->steps) {
		if (step_is_fatal(step) ||
		    (step->status == STATUS_FAIL && text_is(step->call, "dlopen"))) {
			texts_add(&problems,
				  text_format("%s: %s", step->subject, step_describe(step)));
		}
	}
	return problems;
}

static void add_cell(struct texts *row, const char *text)
{
	PUSH(*row, text_or(text, "-"));
}

void write_devices(const struct sink *sink, const struct report *report)
{
	struct table table = {0};
	*table_row(&table) = text_split("NAME PCI UUID NODES DRIVER EGL CUDA OPENCL USABLE", " ");
	FOR_EACH (gpu, report->gpus) {
		struct texts *row = table_row(&table);
		add_cell(row, gpu->name);
		add_cell(row, gpu->pci);
		add_cell(row, gpu->uuid);
		add_cell(row,
			 text_replace(text_replace(texts_join(gpu->nodes, ","), "/dev/dri/", ""),
				      "/dev/", ""));
		add_cell(row, gpu->kernel_driver);
		add_cell(row, texts_join(gpu->egl, ","));
		add_cell(row, gpu->cuda >= 0 ? text_format("cuda:%d", gpu->cuda) : "");
		add_cell(row, texts_join(gpu->opencl, ","));
		add_cell(row, text_append(gpu->usable ? "yes" : "no", "; ",
					  gpu->software ? "software" : gpu->remark));
	}
	sink_table(sink, "", table);
	FOR_EACH (problem, listing_problems(report)) {
		sink_prose(sink, "warning: ", problem);
	}
}

void write_devices_json(const struct sink *sink, const struct report *report)
{
	json_t *devices = json_array();
	FOR_EACH (gpu, report->gpus) {
		json_array_append_new(devices, record_to_json(gpu_type(), gpu, ENCODING_TEXT));
	}
	sink_json(sink, json_pack("{s:i,s:o,s:o}", "schema", REPORT_SCHEMA, "devices", devices,
				  "problems", json_texts(listing_problems(report))));
}
