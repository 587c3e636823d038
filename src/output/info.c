/* `egldoctor info` as text. */
#include <stdint.h>

#include "api/api.h"
#include "output/output.h"

#define NAME_WIDTH 52

struct flag {
	int bit;
	const char *name;
};

static const char *member_text(const json_t *object, const char *name)
{
	return info_value_text(json_object_get(object, name));
}

const char *info_value_text(const json_t *value)
{
	struct texts items = {0};
	switch (value ? json_typeof(value) : JSON_NULL) {
	case JSON_STRING:
		return text_copy(json_string_value(value));
	case JSON_INTEGER:
		return text_format("%lld", (long long)json_integer_value(value));
	case JSON_REAL:
		return text_format(json_real_value(value) > INT32_MAX ? "%.0f" : "%g",
				   json_real_value(value));
	case JSON_TRUE:
		return "true";
	case JSON_FALSE:
		return "false";
	case JSON_ARRAY:
		for (size_t i = 0; i < json_array_size(value); i++) {
			PUSH(items, info_value_text(json_array_get(value, i)));
		}
		return texts_join(items, " ");
	case JSON_OBJECT:
		if (json_object_get(value, "error")) {
			return text_format("<error: %s, code %s>", member_text(value, "error"),
					   member_text(value, "code"));
		}
		json_int_t version = json_integer_value(json_object_get(value, "version"));
		return text_format("%s:%d.%d.%d", member_text(value, "name"), (int)(version >> 22),
				   (int)(version >> 12 & 0x3ff), (int)(version & 0xfff));
	default:
		return "";
	}
}

static const char *flags_text(const json_t *config, const char *name, const struct flag *flags)
{
	const char *text = "";
	for (; flags->name; flags++) {
		text = text_append(text, ",",
				   json_integer_value(json_object_get(config, name)) & flags->bit
					   ? flags->name
					   : "");
	}
	return text_or(text, "-");
}

static void write_configs(const struct sink *sink, const json_t *configs)
{
	static const struct flag apis[] = {{8, "gl"},     {1, "es1"}, {4, "es2"},
					   {0x40, "es3"}, {2, "vg"},  {0, NULL}};
	static const struct flag surfaces[] = {
		{4, "window"}, {1, "pbuffer"}, {2, "pixmap"}, {0, NULL}};
	static const char *const numbers[] = {
		"EGL_CONFIG_ID",  "EGL_BUFFER_SIZE",  "EGL_RED_SIZE",
		"EGL_GREEN_SIZE", "EGL_BLUE_SIZE",    "EGL_ALPHA_SIZE",
		"EGL_DEPTH_SIZE", "EGL_STENCIL_SIZE", "EGL_SAMPLES"};
	struct table table = {0};
	*table_row(&table) =
		text_split("CONFIG BITS R G B A DEPTH STENCIL SAMPLES APIS SURFACES", " ");
	for (size_t i = 0; i < json_array_size(configs); i++) {
		const json_t *config = json_array_get(configs, i);
		struct texts *row = table_row(&table);
		for (size_t j = 0; j < COUNT(numbers); j++) {
			PUSH(*row, member_text(config, numbers[j]));
		}
		PUSH(*row, flags_text(config, "EGL_RENDERABLE_TYPE", apis));
		PUSH(*row, flags_text(config, "EGL_SURFACE_TYPE", surfaces));
	}
	sink_table(sink, "  ", table);
}

static void write_section(const struct sink *sink, const char *title, json_t *object)
{
	const char *name = NULL;
	json_t *value = NULL;
	fprintf(sink->file, "%s\n", sink_text(sink, TINT_BOLD, title));
	json_object_foreach(object, name, value)
	{
		if (text_is(name, "configs") && json_is_array(value)) {
			write_configs(sink, value);
		} else if (!text_has_word("index devices gl gles", name)) {
			const char *text = info_value_text(value);
			sink_prose(sink,
				   text_format("  %-*s", *text ? NAME_WIDTH : 0,
					       sink_text(sink, TINT_NONE, name)),
				   text);
		}
	}
	fputc('\n', sink->file);
}

static void write_device(const struct sink *sink, const char *label, json_t *device)
{
	write_section(sink, label, device);
	if (json_object_get(device, "gl")) {
		write_section(sink, text_format("%s OpenGL", label), json_object_get(device, "gl"));
		write_section(sink, text_format("%s OpenGL ES", label),
			      json_object_get(device, "gles"));
	}
}

static void write_platform(const struct sink *sink, enum api_id api, json_t *platform)
{
	const char *label = text_format("%s:%s", api_prefix(api), member_text(platform, "index"));
	json_t *device = NULL;
	size_t i = 0;
	write_section(sink, text_format("%s platform", label), platform);
	json_array_foreach(json_object_get(platform, "devices"), i, device)
	{
		write_section(sink,
			      text_format("%s.%s device", label, member_text(device, "index")),
			      device);
	}
}

static void write_api(const struct sink *sink, enum api_id api, json_t *part)
{
	json_t *item = NULL;
	size_t i = 0;
	if (part && !api_get(api)->has_platforms) {
		write_section(sink, api_title(api), part);
	}
	json_array_foreach(json_object_get(part, "platforms"), i, item)
	{
		write_platform(sink, api, item);
	}
	json_array_foreach(json_object_get(part, "devices"), i, item)
	{
		write_device(sink,
			     text_format("%s:%s", api_prefix(api), member_text(item, "index")),
			     item);
	}
}

void write_info(const struct sink *sink, const struct report *report)
{
	json_t *document = info_document(report);
	for (enum api_id api = 0; api < API_COUNT; api++) {
		write_api(sink, api, json_object_get(document, api_id_names[api]));
	}
	json_t *note = NULL;
	size_t i = 0;
	json_array_foreach(json_object_get(document, "notes"), i, note)
	{
		sink_prose(sink, "note: ", json_string_value(note));
	}
	FOR_EACH (problem, listing_problems(report)) {
		sink_prose(sink, "warning: ", problem);
	}
	json_decref(document);
}
