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

void record_map_texts(const struct record_type *type, void *record,
		      const char *(*map)(const char *text, void *data), void *data)
{
	for (EACH_FIELD(field, type)) {
		void *member = (char *)record + field->offset;
		if (field->kind == FIELD_TEXT) {
			*(const char **)member = map(*(const char **)member, data);
		} else if (field->kind == FIELD_TEXTS) {
			struct texts mapped = {0};
			FOR_EACH (text, *(struct texts *)member) {
				PUSH(mapped, map(text, data));
			}
			*(struct texts *)member = mapped;
		} else if (field->kind == FIELD_VARIABLES) {
			struct variables mapped = {0};
			FOR_EACH (old, *(struct variables *)member) {
				struct variable *variable = NEW(struct variable);
				variable->name = old->name;
				variable->value = old->value ? map(old->value, data) : NULL;
				PUSH(mapped, variable);
			}
			*(struct variables *)member = mapped;
		} else if (field->kind == FIELD_LIST) {
			FOR_EACH (item, *(struct records *)member) {
				record_map_texts(field->type(), item, map, data);
			}
		} else if (field->type && *(void **)member) {
			record_map_texts(field->type(), *(void **)member, map, data);
		}
	}
}
