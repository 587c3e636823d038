#include "report/stream.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/fatal.h"

#define READ_SIZE (128 << 10)
#define BUFFER_SIZE (MAX_REPORT_SIZE + READ_SIZE)
/* Past either limit, with no report between, the rest of the input is not read. */
#define MAX_JUNK_SIZE (64 << 20)
#define MAX_JUNK_PIECES 1000
#define MAX_COMPLAINTS 100
#define MAX_LABEL 80
#define BOM "\xef\xbb\xbf"
#define FIRST_KEY "\"schema\""

struct stream {
	int fd;
	const struct report_reader *reader;
	char *at;
	size_t left;
	bool ended;
	bool in_array;
	bool has_junk;
	int complaints;
	int junk_pieces;
	size_t junk_size;
};

static const struct {
	const char *start;
	const char *complaint;
} foreign_starts[] = {
	{"\x1f\x8b", "it is compressed with gzip; pipe it through zcat"},
	{"\x28\xb5\x2f\xfd", "it is compressed with zstd; pipe it through zstdcat"},
	{"\xfd\x37zXZ", "it is compressed with xz; pipe it through xzcat"},
	{"BZh9", "it is compressed with bzip2; pipe it through bzcat"},
	{"PK\x03\x04", "it is a compressed zip archive; unpack it"},
	{"\xff\xfe", "it is saved as UTF-16; save it as UTF-8"},
	{"\xfe\xff", "it is saved as UTF-16; save it as UTF-8"},
};

char *report_stream_buffer(void)
{
	return memory_new(BUFFER_SIZE);
}

const char *report_read_error(int error)
{
	if (error == EFBIG) {
		return text_format("it is too large: the limit is %d MiB", MAX_REPORT_MIB);
	}
	return error == EINVAL ? "it is not a regular file" : text_copy(strerror(error));
}

static void complain(struct stream *stream, const char *complaint)
{
	if (stream->complaints++ < MAX_COMPLAINTS) {
		stream->reader->take(stream->reader->data, NULL, complaint);
	}
}

/* Reads until that many bytes are at hand, or the input ends. */
static void fill(struct stream *stream, size_t wanted)
{
	if (stream->left >= wanted || stream->ended) {
		return;
	}
	stream->at = memmove(stream->reader->buffer, stream->at, stream->left);
	while (stream->left < wanted && stream->left <= MAX_REPORT_SIZE && !stream->ended) {
		ssize_t got = read(stream->fd, stream->at + stream->left, READ_SIZE);
		if (got < 0) {
			complain(stream, report_read_error(errno));
		}
		stream->ended = got <= 0;
		stream->left += got > 0 ? (size_t)got : 0;
	}
}

static void skip(struct stream *stream, size_t size)
{
	stream->at += size;
	stream->left -= size;
	stream->junk_size += size;
}

static bool starts(const struct stream *stream, size_t offset, const char *text)
{
	return offset + strlen(text) <= stream->left &&
	       memcmp(stream->at + offset, text, strlen(text)) == 0;
}

static size_t after_space(const struct stream *stream, size_t offset)
{
	while (offset < stream->left && isspace((unsigned char)stream->at[offset])) {
		offset++;
	}
	return offset;
}

static bool starts_report(const struct stream *stream, size_t offset)
{
	return starts(stream, offset, "{") &&
	       starts(stream, after_space(stream, offset + 1), FIRST_KEY);
}

/* Whether the first two lines have the same short text before their JSON. */
static bool is_labelled(const struct stream *stream)
{
	size_t label = 0;
	while (label < stream->left && label < MAX_LABEL && !strchr("{\n", stream->at[label])) {
		label++;
	}
	if (label == 0 || !starts(stream, label, "{") || after_space(stream, 0) == label) {
		return false;
	}
	bool opens_array = stream->at[0] == '[' && after_space(stream, 1) == label;
	return !opens_array && memmem(stream->at, stream->left, FIRST_KEY, strlen(FIRST_KEY));
}

/* Why the input as a whole is in a form that cannot be read, or NULL. */
static const char *foreign_form(const struct stream *stream)
{
	for (size_t i = 0; i < COUNT(foreign_starts); i++) {
		if (starts(stream, 0, foreign_starts[i].start)) {
			return foreign_starts[i].complaint;
		}
	}
	if (is_labelled(stream)) {
		return "its lines start with a label, as srun --label, pdsh and time stamps add; remove that prefix";
	}
	return NULL;
}

/* Moves to the next value. Returns false at the end of the input. */
static bool find_value(struct stream *stream)
{
	while (stream->junk_size < MAX_JUNK_SIZE && stream->junk_pieces < MAX_JUNK_PIECES) {
		fill(stream, READ_SIZE / 2);
		if (!stream->left) {
			return false;
		}
		if (after_space(stream, 0)) {
			skip(stream, after_space(stream, 0));
		} else if (starts(stream, 0, BOM)) {
			skip(stream, strlen(BOM));
		} else if (stream->in_array && strchr(",]", *stream->at)) {
			stream->in_array = *stream->at == ',';
			skip(stream, 1);
		} else if (!stream->in_array && *stream->at == '[' &&
			   starts(stream, after_space(stream, 1), "{") &&
			   memmem(stream->at, stream->left, FIRST_KEY, strlen(FIRST_KEY))) {
			stream->in_array = true;
			skip(stream, 1);
		} else {
			return true;
		}
	}
	return false;
}

static struct parsed parse_next(struct stream *stream)
{
	for (;;) {
		void *mark = memory_mark();
		struct parsed parsed = report_parse(stream->at, stream->left);
		if (!parsed.needs_more || stream->ended) {
			return parsed;
		}
		memory_release(mark);
		if (stream->left > MAX_REPORT_SIZE) {
			return (struct parsed){.error = report_read_error(EFBIG)};
		}
		fill(stream, 4 * stream->left);
	}
}

/* After broken JSON, only the first key shows where another report starts. */
static void skip_to_report(struct stream *stream)
{
	skip(stream, 1);
	while (stream->junk_size < MAX_JUNK_SIZE) {
		fill(stream, READ_SIZE / 2);
		const char *brace = memchr(stream->at, '{', stream->left);
		if (!stream->left || starts_report(stream, 0)) {
			return;
		}
		if (brace == stream->at) {
			skip(stream, 1);
		} else {
			skip(stream, brace ? (size_t)(brace - stream->at) : stream->left);
		}
	}
}

static const char *describe_junk(const struct stream *stream, const char *error)
{
	struct stat info;
	if (fstat(stream->fd, &info) == 0 && info.st_size > MAX_REPORT_SIZE) {
		return text_format("%s; as one report, %s", error, report_read_error(EFBIG));
	}
	return error;
}

static void read_value(struct stream *stream)
{
	struct parsed parsed = parse_next(stream);
	if (parsed.report) {
		stream->reader->take(stream->reader->data, parsed.report, NULL);
		skip(stream, parsed.size);
		stream->junk_pieces = 0;
		stream->junk_size = 0;
		return;
	}
	if (starts_report(stream, 0)) {
		complain(stream, parsed.error);
	} else if (!stream->has_junk) {
		stream->has_junk = true;
		complain(stream, describe_junk(stream, parsed.error));
	}
	stream->junk_pieces++;
	if (parsed.is_json) {
		skip(stream, parsed.size);
	} else {
		skip_to_report(stream);
	}
}

void report_stream_read(int fd, const struct report_reader *reader)
{
	struct stream stream = {.fd = fd, .reader = reader, .at = reader->buffer};
	fill(&stream, READ_SIZE);
	skip(&stream, starts(&stream, 0, BOM) ? strlen(BOM) : 0);
	if (foreign_form(&stream)) {
		complain(&stream, foreign_form(&stream));
		return;
	}
	bool empty = true;
	while (find_value(&stream)) {
		void *mark = memory_mark();
		read_value(&stream);
		empty = false;
		if (!reader->keep) {
			memory_release(mark);
		}
	}
	if (empty && !stream.complaints) {
		complain(&stream, "it is empty");
	} else if (stream.in_array && !stream.complaints) {
		complain(&stream, "it is truncated: the array of reports does not end");
	}
}

struct only_report {
	const char *path;
	struct report *report;
};

static void take_only(void *data, struct report *report, const char *complaint)
{
	struct only_report *only = data;
	if (only->report) {
		fatal("%s: there is more after the report; egldoctor fleet reads several",
		      only->path);
	}
	if (complaint) {
		fatal("%s: %s", only->path, complaint);
	}
	only->report = report;
}

struct report *report_open(const char *path)
{
	int fd = text_is(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		fatal("%s: %s", path, report_read_error(errno));
	}
	struct only_report only = {path, NULL};
	report_load_prepare();
	report_stream_read(fd,
			   &(struct report_reader){take_only, &only, true, report_stream_buffer()});
	close(fd);
	return only.report;
}
