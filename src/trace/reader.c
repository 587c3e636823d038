#include "trace/reader.h"

#include <string.h>

struct reader reader_open(const struct log *log)
{
	uint64_t used = __atomic_load_n(&log->used, __ATOMIC_ACQUIRE);
	/* Leaves room for the sums below, whatever was written there. */
	uint64_t end = used & (UINT64_MAX >> 1) & ~(uint64_t)7;
	return (struct reader){
		.log = log,
		.end = end,
		.dropped = end > LOG_HEAD + LOG_RING ? end - LOG_HEAD - LOG_RING : 0,
		.event = memory_new(LOG_MAX_EVENT),
	};
}

static bool copy_event(struct reader *reader)
{
	const unsigned char *start =
		(const unsigned char *)reader->log + log_offset(reader->position);
	struct event *event = reader->event;
	memcpy(event, start, sizeof(*event));
	if (event->position != reader->position || event->size < sizeof(*event) ||
	    event->size > LOG_MAX_EVENT || event->size % 8 != 0) {
		return false;
	}
	memcpy(event + 1, start + sizeof(*event), event->size - sizeof(*event));
	size_t skipped = sizeof(event->checksum);
	return log_hash(LOG_HASH_START, (char *)event + skipped, event->size - skipped) ==
	       event->checksum;
}

bool reader_next(struct reader *reader)
{
	reader->after_gap = false;
	for (; reader->position < reader->end; reader->position += 8) {
		if (reader->position >= LOG_HEAD && reader->position < LOG_HEAD + reader->dropped) {
			reader->position = LOG_HEAD + reader->dropped;
			reader->after_gap = true;
		}
		if (copy_event(reader)) {
			reader->position += reader->event->size;
			return true;
		}
	}
	return false;
}

/* The next part of this kind from `*offset` on, which it moves past that part. */
static struct bytes next_part(const struct event *event, enum part_kind kind, size_t *offset)
{
	while (*offset + sizeof(struct part) <= event->size) {
		const struct part *part = (const void *)((const char *)event + *offset);
		*offset += sizeof(*part) + log_padded(part->size);
		if (part->kind == kind && *offset <= event->size) {
			return (struct bytes){(const void *)(part + 1), part->size};
		}
	}
	return (struct bytes){0};
}

struct bytes event_part(const struct event *event, enum part_kind kind)
{
	size_t offset = sizeof(*event);
	return next_part(event, kind, &offset);
}

void event_copy(const struct event *event, enum part_kind kind, void *into, size_t size)
{
	struct bytes part = event_part(event, kind);
	memset(into, 0, size);
	if (part.at) {
		memcpy(into, part.at, part.size < size ? part.size : size);
	}
}

const char *event_text(const struct event *event, enum part_kind kind)
{
	struct bytes part = event_part(event, kind);
	return part.size ? text_cut((const char *)part.at, part.size) : "";
}

struct texts event_texts(const struct event *event, enum part_kind kind)
{
	struct texts texts = {0};
	size_t offset = sizeof(*event);
	for (struct bytes part; (part = next_part(event, kind, &offset)).at;) {
		PUSH(texts, text_cut((const char *)part.at, part.size));
	}
	return texts;
}

const char *event_path(const struct event *event)
{
	return text_append(event_text(event, PART_DIRECTORY), "/", event_text(event, PART_PATH));
}

uint64_t bytes_entry(struct bytes bytes, size_t width, size_t index)
{
	/* Both architectures that have the module are little-endian. */
	uint64_t entry = 0;
	if (index < bytes.size / width) {
		memcpy(&entry, bytes.at + index * width, width);
	}
	return entry;
}
