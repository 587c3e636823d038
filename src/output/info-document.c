/* Gathers what `egldoctor info` shows. */
#include "api/api.h"
#include "output/output.h"

/* The specification asks for a quarter, so that is what many drivers allow. */
#define SURPRISING_RATIO 2

static void set_text(json_t *object, const char *name, const char *text)
{
	if (*text) {
		json_object_set_new(object, name, json_text(text));
	}
}

static json_t *with_properties(json_t *object, json_t *info, const struct step *failure)
{
	json_object_update(object, info);
	set_text(object, "error", failure ? step_describe(failure) : "");
	return object;
}

static json_t *egl_part(const struct result *result)
{
	json_t *devices = json_array();
	FOR_EACH (display, result->devices[API_EGL]) {
		if (!display->info && !device_failure(display)) {
			continue;
		}
		json_t *device = json_pack("{s:i}", "index", display->index);
		set_text(device, "EGL_RENDERER_EXT", display->name);
		set_text(device, "EGL_DEVICE_UUID_EXT", display->uuid);
		FOR_EACH (node, display->nodes) {
			set_text(device,
				 text_has(node, "/render") ? "EGL_DRM_RENDER_NODE_FILE_EXT"
							   : "EGL_DRM_DEVICE_FILE_EXT",
				 node);
		}
		json_object_set_new(device, "device_extensions",
				    json_texts(text_split(display->extensions, " ")));
		json_array_append_new(
			devices, with_properties(device, display->info, device_failure(display)));
	}
	return json_pack("{s:o,s:o}", "client_extensions",
			 json_texts(text_split(result->loaders[API_EGL]->extensions, " ")),
			 "devices", devices);
}

static void add_notes(struct texts *notes, const struct device *device)
{
	double memory =
		json_number_value(json_object_get(device->info, "CL_DEVICE_GLOBAL_MEM_SIZE"));
	double largest =
		json_number_value(json_object_get(device->info, "CL_DEVICE_MAX_MEM_ALLOC_SIZE"));
	if (json_is_false(json_object_get(device->info, "CL_DEVICE_IMAGE_SUPPORT"))) {
		PUSH(*notes,
		     text_format("%s has no image support, so only buffers can be shared with it.",
				 device_label(device)));
	}
	if (largest > 0 && largest * SURPRISING_RATIO < memory) {
		PUSH(*notes,
		     text_format(
			     "%s has %.1f GiB of memory, but its largest allocation is %.1f GiB.",
			     device_label(device), memory / (1 << 30), largest / (1 << 30)));
	}
}

static json_t *cl_part(const struct report *report, struct texts *notes)
{
	const struct result *result = report->history->result;
	json_t *platforms = json_array();
	FOR_EACH (platform, result->platforms) {
		json_t *devices = json_array();
		FOR_EACH (device, result->devices[API_OPENCL]) {
			if (device->platform == platform->index &&
			    (device->info || device->outcome->failure)) {
				json_array_append_new(
					devices,
					with_properties(json_pack("{s:i}", "index", device->index),
							device->info, device->outcome->failure));
				add_notes(notes, device);
			}
		}
		json_t *entry = with_properties(json_pack("{s:i}", "index", platform->index),
						platform->info, platform->failure);
		json_object_set_new(entry, "devices", devices);
		if (json_array_size(devices) || !*report->request->device) {
			json_array_append(platforms, entry);
		}
		json_decref(entry);
	}
	return json_pack("{s:o}", "platforms", platforms);
}

static json_t *plain_part(const struct result *result, enum api_id api)
{
	json_t *devices = json_array();
	FOR_EACH (device, result->devices[api]) {
		if (device->info || device_failure(device)) {
			json_array_append_new(
				devices, with_properties(json_pack("{s:i}", "index", device->index),
							 device->info, device_failure(device)));
		}
	}
	return json_pack("{s:o,s:o}", "instance_extensions",
			 json_texts(text_words(result->loaders[api]->extensions)), "devices",
			 devices);
}

json_t *info_document(const struct report *report)
{
	struct texts notes = {0};
	json_t *opencl = cl_part(report, &notes);
	size_t gpus = 0;
	size_t with_opencl = 0;
	FOR_EACH (gpu, report->gpus) {
		gpus += gpu->allocated && (gpu->labels[API_EGL].len || *gpu->kernel_driver);
		with_opencl += !gpu->software && gpu->labels[API_OPENCL].len;
	}
	if (with_opencl < gpus) {
		PUSH(notes,
		     text_format(
			     "OpenCL has fewer devices than there are GPUs: %zu for %zu. egldoctor --require compute says why.",
			     with_opencl, gpus));
	}
	const struct result *result = report->history->result;
	json_t *document = json_pack("{s:i,s:o,s:o}", "schema", REPORT_SCHEMA, "egl",
				     egl_part(result), "opencl", opencl);
	for (enum api_id api = 0; api < API_COUNT; api++) {
		if (!json_object_get(document, api_id_names[api]) &&
		    !api_get(api)->has_one_device) {
			json_object_set_new(document, api_id_names[api], plain_part(result, api));
		}
	}
	json_object_set_new(document, "notes", json_texts(notes));
	json_object_set_new(document, "problems", json_texts(listing_problems(report)));
	return document;
}

void write_info_json(const struct sink *sink, const struct report *report)
{
	sink_json(sink, info_document(report));
}
