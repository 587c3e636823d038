/* The report's JSON Schema, from the same field tables as the report. */
#include <stdint.h>

#include "output/output.h"

static json_t *refer(json_t *definitions, const struct record_type *type);

static json_t *one_of(const char *const *names, int count)
{
	json_t *values = json_array();
	for (int i = 0; names[i] && i < count; i++) {
		json_array_append_new(values, json_string(names[i]));
	}
	return json_pack("{s:o}", "enum", values);
}

static json_t *of_type(const char *type)
{
	return json_pack("{s:s}", "type", type);
}

static json_t *array_of(json_t *items)
{
	return json_pack("{s:s,s:o}", "type", "array", "items", items);
}

static json_t *describe(json_t *definitions, const struct field *field)
{
	switch (field->kind) {
	case FIELD_TEXT:
	case FIELD_WORD:
		return of_type("string");
	case FIELD_INT:
		return of_type("integer");
	case FIELD_INDEX:
		return json_pack("{s:[s,s]}", "type", "integer", "null");
	case FIELD_REAL:
		return of_type("number");
	case FIELD_FLAG:
		return of_type("boolean");
	case FIELD_ENUM:
		return one_of(field->names, INT32_MAX);
	case FIELD_TEXTS:
		return array_of(of_type("string"));
	case FIELD_LIST:
		return array_of(refer(definitions, field->type()));
	case FIELD_CAPS:
		return array_of(one_of(capability_names, CAP_COUNT));
	case FIELD_VERDICTS:
		return json_pack("{s:s,s:o,s:o}", "type", "object", "propertyNames",
				 one_of(capability_names, CAP_COUNT), "additionalProperties",
				 one_of(status_names, STATUS_FAIL + 1));
	case FIELD_VARIABLES:
		return json_pack("{s:s,s:{s:[s,s]}}", "type", "object", "additionalProperties",
				 "type", "string", "null");
	case FIELD_JSON:
		return json_object();
	default:
		return refer(definitions, field->type());
	}
}

static void add_fields(json_t *definitions, json_t *schema, const struct record_type *type)
{
	for (EACH_FIELD(field, type)) {
		if (field->kind == FIELD_INLINE) {
			add_fields(definitions, schema, field->type());
			continue;
		}
		json_t *property = describe(definitions, field);
		json_object_set_new(property, "description", json_string(field->description));
		json_object_set_new(json_object_get(schema, "properties"), field_key(field),
				    property);
		if (field->required) {
			json_array_append_new(json_object_get(schema, "required"),
					      json_string(field_key(field)));
		}
	}
}

static json_t *object_of(json_t *definitions, const struct record_type *type)
{
	json_t *schema = json_pack("{s:s,s:[],s:{}}", "type", "object", "required", "properties");
	add_fields(definitions, schema, type);
	return schema;
}

static json_t *refer(json_t *definitions, const struct record_type *type)
{
	if (!json_object_get(definitions, type->name)) {
		json_object_set_new(definitions, type->name, object_of(definitions, type));
	}
	return json_pack("{s:s}", "$ref", text_format("#/$defs/%s", type->name));
}

void write_schema(const struct sink *sink)
{
	json_t *definitions = json_object();
	json_t *schema =
		json_pack("{s:s,s:s}", "$schema", "https://json-schema.org/draft/2020-12/schema",
			  "title", "egldoctor report");
	json_object_update_new(schema, object_of(definitions, report_type()));
	json_object_set_new(json_object_get(json_object_get(schema, "properties"), "schema"),
			    "const", json_integer(REPORT_SCHEMA));
	json_object_set_new(schema, "$defs", definitions);
	sink_json(sink, schema);
}
