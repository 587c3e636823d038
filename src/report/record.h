/*
 * Records: structs whose fields are listed once, as rows of
 *
 *     F(KIND, type, name, "description")
 *
 * The list yields the struct's members, its JSON in both directions, its JSON Schema and its
 * redaction. `type` names an enum or a record, and is `_` for other kinds. A row may end with
 * further members of `struct field`, such as `.key`.
 */
#pragma once

#include <jansson.h>

#include "report/names.h"
#include "report/variables.h"
#include "util/text.h"

enum field_kind {
	FIELD_TEXT, /* a string, never NULL; left out of JSON when empty */
	FIELD_WORD, /* the same, but always written and never redacted */
	FIELD_INT,
	FIELD_INDEX, /* an int; -1 is "none", and null in JSON */
	FIELD_REAL,
	FIELD_FLAG,
	FIELD_ENUM,
	FIELD_TEXTS,
	FIELD_PART,     /* a record, never NULL */
	FIELD_INLINE,   /* the same, with its members in the parent's JSON object */
	FIELD_MAYBE,    /* a record or NULL */
	FIELD_LIST,     /* records */
	FIELD_CAPS,     /* a set of capabilities */
	FIELD_VERDICTS, /* a status for each capability */
	FIELD_VARIABLES,
	FIELD_JSON, /* any JSON value, or NULL */
};

struct record_type;
typedef const struct record_type *record_type_of(void);

struct field {
	const char *name;
	enum field_kind kind;
	size_t offset;
	record_type_of *type;
	const char *const *names;
	const char *description;
	const char *key; /* its name in JSON, where that is not `name` */
	bool may_grow;   /* an enum: a list item with a name from a later release is passed over */
	bool required;   /* every report of every release has it */
	bool sparse;     /* it is left out of JSON where it is zero, false or empty */
	bool free_text;  /* it may hold a user's or host's name outside a path */
};

struct record_type {
	const char *name;
	size_t size;
	const struct field *fields;
	size_t count;
	record_type_of *whole; /* the record of which this one is a view, or itself */
};

struct records LIST_OF(void);

/* Walks the fields of a record type. */
#define EACH_FIELD(field, of) \
	const struct field *field = (of)->fields; \
	field < (of)->fields + (of)->count; \
	field++

#define MEMBER_TEXT(type) const char *
#define MEMBER_WORD(type) const char *
#define MEMBER_INT(type) int
#define MEMBER_INDEX(type) int
#define MEMBER_REAL(type) double
#define MEMBER_FLAG(type) bool
#define MEMBER_ENUM(type) enum type
#define MEMBER_TEXTS(type) struct texts
#define MEMBER_PART(type) struct type *
#define MEMBER_INLINE(type) struct type *
#define MEMBER_MAYBE(type) struct type *
#define MEMBER_LIST(type) struct type##_list
#define MEMBER_CAPS(type) unsigned
#define MEMBER_VERDICTS(type) struct verdicts
#define MEMBER_VARIABLES(type) struct variables
#define MEMBER_JSON(type) json_t *
#define MEMBER(kind, type, name, ...) MEMBER_##kind(type) name;

#ifdef DEFINE_RECORD_TYPES
#include "report/record-define.h"
#else
/* Declares `VIEW_type`: other JSON for the same `struct RECORD`. */
#define RECORD_VIEW(view, record, FIELDS) record_type_of view##_type
#endif

/* Follows `struct NAME`, and declares `struct NAME_list` and `NAME_type`. */
#define RECORD(record, FIELDS) \
	struct record##_list LIST_OF(struct record); \
	RECORD_VIEW(record, record, FIELDS)

const char *field_key(const struct field *field);

/* A record with every field at its "none" value. */
#define RECORD_NEW(record) ((struct record *)record_new(record##_type()))
void *record_new(const struct record_type *type) __attribute__((returns_nonnull));

enum encoding {
	ENCODING_TEXT,  /* for people and scripts: stray bytes are spelled \xNN */
	ENCODING_BYTES, /* between processes: one code point per byte, so nothing is lost */
};

json_t *record_to_json(const struct record_type *type, const void *record, enum encoding encoding);
/* Returns NULL and sets *error if a member has the wrong type. Unknown members are ignored. */
void *record_from_json(const struct record_type *type, const json_t *object, enum encoding encoding,
		       const char **error);
/* A JSON string from any bytes. */
json_t *json_text(const char *text);
json_t *json_texts(struct texts texts);

struct text_map {
	const char *(*map)(const char *text, const struct field *field, void *data);
	void *data;
};

/* Replaces each text in the record, and in those below it, by what the map returns. */
void record_map_texts(const struct record_type *type, void *record, const struct text_map *map);
