#include "report/record.h"

const char *field_key(const struct field *field)
{
	return field->key ? field->key : field->name;
}

void *record_new(const struct record_type *type)
{
	char *record = memory_new(type->size);
	for (EACH_FIELD(field, type->whole())) {
		void *member = record + field->offset;
		if (field->kind == FIELD_TEXT || field->kind == FIELD_WORD) {
			*(const char **)member = "";
		} else if (field->kind == FIELD_INDEX) {
			*(int *)member = -1;
		} else if (field->kind == FIELD_PART || field->kind == FIELD_INLINE) {
			*(void **)member = record_new(field->type());
		}
	}
	return record;
}

static void map_json(json_t *json, const struct text_map *map, const struct field *field)
{
	const char *key = NULL;
	json_t *value = NULL;
	if (json_is_string(json)) {
		json_string_set(json, map->map(json_string_value(json), field, map->data));
	}
	json_object_foreach(json, key, value)
	{
		map_json(value, map, field);
	}
	for (size_t i = 0; i < json_array_size(json); i++) {
		map_json(json_array_get(json, i), map, field);
	}
}

static struct variables map_variables(struct variables variables, const struct text_map *map,
				      const struct field *field)
{
	struct variables mapped = {0};
	FOR_EACH (old, variables) {
		struct variable *variable = NEW(struct variable);
		variable->name = old->name;
		variable->value = old->value ? map->map(old->value, field, map->data) : NULL;
		PUSH(mapped, variable);
	}
	return mapped;
}

void record_map_texts(const struct record_type *type, void *record, const struct text_map *map)
{
	for (EACH_FIELD(field, type)) {
		void *member = (char *)record + field->offset;
		if (field->kind == FIELD_TEXT) {
			*(const char **)member = map->map(*(const char **)member, field, map->data);
		} else if (field->kind == FIELD_TEXTS) {
			struct texts mapped = {0};
			FOR_EACH (text, *(struct texts *)member) {
				PUSH(mapped, map->map(text, field, map->data));
			}
			*(struct texts *)member = mapped;
		} else if (field->kind == FIELD_VARIABLES) {
			*(struct variables *)member =
				map_variables(*(struct variables *)member, map, field);
		} else if (field->kind == FIELD_JSON) {
			map_json(*(json_t **)member, map, field);
		} else if (field->kind == FIELD_LIST) {
			FOR_EACH (item, *(struct records *)member) {
				record_map_texts(field->type(), item, map);
			}
		} else if (field->type && *(void **)member) {
			record_map_texts(field->type(), *(void **)member, map);
		}
	}
}
