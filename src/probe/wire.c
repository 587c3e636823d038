#include "probe/wire.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool wire_send(int socket, const struct record_type *type, const void *record)
{
	json_t *json = record_to_json(type, record, ENCODING_BYTES);
	char *line = json_dumps(json, JSON_COMPACT);
	json_decref(json);
	if (!line) {
		return false;
	}
	size_t left = strlen(line) + 1;
	line[left - 1] = '\n';
	for (const char *at = line; left;) {
		ssize_t sent = send(socket, at, left, MSG_NOSIGNAL);
		if (sent < 0 && errno == EINTR) {
			continue;
		}
		if (sent <= 0) {
			break;
		}
		at += sent;
		left -= (size_t)sent;
	}
	free(line);
	return left == 0;
}

void *wire_parse(const struct record_type *type, const char *line, size_t length)
{
	const char *error = NULL;
	json_t *json = json_loadb(line, length, 0, NULL);
	void *record = record_from_json(type, json, ENCODING_BYTES, &error);
	json_decref(json);
	return record;
}

const char *wire_take_output(int capture, size_t limit)
{
	off_t end = lseek(capture, 0, SEEK_CUR);
	if (end <= 0) {
		return "";
	}
	size_t size = (size_t)end < limit ? (size_t)end : limit;
	char *output = memory_new(size + 1);
	ssize_t got = pread(capture, output, size, end - (off_t)size);
	lseek(capture, 0, SEEK_SET);
	for (ssize_t i = 0; i < got; i++) {
		if (!output[i]) {
			output[i] = ' ';
		}
	}
	return text_trim(output);
}
