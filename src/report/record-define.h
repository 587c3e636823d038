/* Turns field lists into tables. Only types.c sees this, so each table exists once. */
#pragma once

#define DETAIL_TEXT(type) NULL, NULL
#define DETAIL_WORD(type) NULL, NULL
#define DETAIL_INT(type) NULL, NULL
#define DETAIL_INDEX(type) NULL, NULL
#define DETAIL_REAL(type) NULL, NULL
#define DETAIL_FLAG(type) NULL, NULL
#define DETAIL_ENUM(type) NULL, type##_names
#define DETAIL_TEXTS(type) NULL, NULL
#define DETAIL_PART(type) &type##_type, NULL
#define DETAIL_INLINE(type) &type##_type, NULL
#define DETAIL_MAYBE(type) &type##_type, NULL
#define DETAIL_LIST(type) &type##_type, NULL
#define DETAIL_CAPS(type) NULL, capability_names
#define DETAIL_VERDICTS(type) NULL, status_names
#define DETAIL_VARIABLES(type) NULL, NULL
#define DETAIL_JSON(type) NULL, NULL

/* A macro cannot pass the record's name down to its rows, so each row is filled in at start-up. */
#define FIELD_ROW(kind, type, name, description) \
	{#name, FIELD_##kind, 0, DETAIL_##kind(type), description},
#define FIELD_OFFSET(kind, type, name, description) (field++)->offset = offsetof(owner, name);

#define DEFINE_RECORD_TYPE(record, FIELDS) \
	static struct field record##_fields[] = {FIELDS(FIELD_ROW)}; \
	__attribute__((constructor)) static void record##_set_offsets(void) \
	{ \
		typedef struct record owner; \
		struct field *field = record##_fields; \
		FIELDS(FIELD_OFFSET) \
	} \
	const struct record_type record##_type = {#record, sizeof(struct record), record##_fields, \
						  COUNT(record##_fields)}
