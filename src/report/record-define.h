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
#define DETAIL_PART(type) type##_type, NULL
#define DETAIL_INLINE(type) type##_type, NULL
#define DETAIL_MAYBE(type) type##_type, NULL
#define DETAIL_LIST(type) type##_type, NULL
#define DETAIL_CAPS(type) NULL, capability_names
#define DETAIL_VERDICTS(type) NULL, status_names
#define DETAIL_VARIABLES(type) NULL, NULL
#define DETAIL_JSON(type) NULL, NULL

#define FIELD_ROW(kind, type, name, ...) \
	{#name, FIELD_##kind, offsetof(owner, name), DETAIL_##kind(type), \
	 .description = __VA_ARGS__},

/* The table is inside a function, so that `owner` can mean another struct in each. */
#define RECORD_VIEW(view, record, FIELDS) \
	record_type_of view##_type; \
	const struct record_type *view##_type(void) \
	{ \
		typedef struct record owner; \
		static const struct field fields[] = {FIELDS(FIELD_ROW)}; \
		static const struct record_type type = {#view, sizeof(owner), fields, \
							COUNT(fields), record##_type}; \
		return &type; \
	} \
	struct view##_end
