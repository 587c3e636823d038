/* Reads the event log. A traced program can overwrite it, so nothing in it is trusted. */
#pragma once

#include "trace/log.h"
#include "util/text.h"

struct bytes {
	const unsigned char *at; /* NULL if there is no such part */
	size_t size;
};

struct reader {
	const struct log *log;
	uint64_t position;
	uint64_t end;
	uint64_t dropped;
	bool after_gap;
	struct event *event; /* a private copy, with its parts; good until the next is read */
};

struct reader reader_open(const struct log *log);
/* Goes on to the next whole event. False at the end. */
bool reader_next(struct reader *reader);

/* The event's first part of this kind. */
struct bytes event_part(const struct event *event, enum part_kind kind);
/* Copies that part, filling what it lacks with zeros. */
void event_copy(const struct event *event, enum part_kind kind, void *into, size_t size);
const char *event_text(const struct event *event, enum part_kind kind);
struct texts event_texts(const struct event *event, enum part_kind kind);
/* Its PART_PATH, made absolute. */
const char *event_path(const struct event *event);
/* The entry at this place of an array whose entries have 4 or 8 bytes. */
uint64_t bytes_entry(struct bytes bytes, size_t width, size_t index);
