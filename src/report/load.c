#include "report/load.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/file.h"

#define CHUNK (64 << 10)
/* A file within the size limit can still hold millions of tiny values. */
#define MAX_PARSED_SIZE (48 << 20)

/* While a report is parsed, Jansson takes its memory from the arena, in large pieces. */
static _Thread_local struct {
	bool active;
	char *next;
	size_t left;
	size_t total;
} region;

static void *allocate(size_t size)
{
	if (!region.active) {
		return malloc(size);
	}
	size = (size + 15) & ~(size_t)15;
	if (size > region.left) {
		size_t chunk = size > CHUNK ? size : CHUNK;
		region.total += chunk;
		if (region.total > MAX_PARSED_SIZE) {
			return NULL;
		}
		region.next = memory_new(chunk);
		region.left = chunk;
	}
	region.left -= size;
	region.next += size;
	return region.next - size;
}

static void release(void *memory)
{
	if (!region.active) {
		free(memory);
	}
}

void report_load_prepare(void)
{
	json_object_seed(0);
	json_set_alloc_funcs(allocate, release);
}

static const char *describe(const json_error_t *error, const char *bytes, size_t size)
{
	if (region.total > MAX_PARSED_SIZE) {
		return "it is too large: it holds more values than any report";
	}
	if (json_error_code(error) == json_error_stack_overflow) {
		return "it is nested too deeply";
	}
	/* A cut inside a number or a word makes a bad token, which is the last thing in the file.
	 */
	bool ends_in_token =
		*bytes == '{' && (size_t)error->position >= size && bytes[size - 1] != '}';
	if (json_error_code(error) == json_error_premature_end_of_input || ends_in_token) {
		return text_format("it is truncated: the JSON breaks off at line %d", error->line);
	}
	return text_format("it is not valid JSON: line %d: %s", error->line, error->text);
}

static const char *check_shape(const json_t *root)
{
	const json_t *schema = json_object_get(root, "schema");
	if (json_integer_value(schema) > REPORT_SCHEMA) {
		return text_format(
			"it has schema %lld, which is newer than this egldoctor's %d; use a later release",
			(long long)json_integer_value(schema), REPORT_SCHEMA);
	}
	if (json_integer_value(schema) != REPORT_SCHEMA) {
		return "it is not an egldoctor report: it has no schema number";
	}
	const char *const members[] = {"ok",       "required", "capabilities", "steps",
				       "findings", "host",     "egl_devices",  "cl_devices"};
	for (size_t i = 0; i < COUNT(members); i++) {
		const json_t *member = json_object_get(root, members[i]);
		if (!member || json_is_null(member)) {
			return text_format("it is not a report of egldoctor check: it lacks \"%s\"",
					   members[i]);
		}
	}
	return json_array_size(json_object_get(root, "required")) ? NULL
								  : "it requires no capability";
}

static size_t skip_space(const char *bytes, size_t size, size_t at)
{
	while (at < size && isspace((unsigned char)bytes[at])) {
		at++;
	}
	return at;
}

struct report *report_parse(const char *bytes, size_t size, size_t *used, const char **error)
{
	size_t start =
		skip_space(bytes, size, size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
	*used = size;
	if (start == size) {
		*error = "it is empty";
		return NULL;
	}
	if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
		*error = "it is saved as UTF-16; save it as UTF-8";
		return NULL;
	}
	json_error_t problem;
	memset(&region, 0, sizeof(region));
	region.active = true;
	const json_t *root =
		json_loadb(bytes + start, size - start, JSON_DISABLE_EOF_CHECK, &problem);
	region.active = false;
	*error = root ? check_shape(root) : describe(&problem, bytes + start, size - start);
	if (root) {
		*used = skip_space(bytes, size, start + (size_t)problem.position);
	}
	return *error ? NULL : record_from_json(report_type(), root, ENCODING_TEXT, error);
}

const char *report_read_error(int error)
{
	if (error == EFBIG) {
		return text_format("it is too large: the limit is %d MiB", MAX_REPORT_MIB);
	}
	return error == EINVAL ? "it is not a regular file" : text_copy(strerror(error));
}

struct report *report_open(const char *path)
{
	int fd = text_is(path, "-") ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	struct content file =
		fd < 0 ? (struct content){.error = errno} : file_read_all(fd, MAX_REPORT_SIZE);
	if (file.error) {
		fatal("%s: %s", path, report_read_error(file.error));
	}
	size_t used = 0;
	const char *error = NULL;
	report_load_prepare();
	struct report *report = report_parse(file.bytes, file.size, &used, &error);
	if (!report || used < file.size) {
		fatal("%s: %s", path,
		      report ? "there is more after the report; egldoctor fleet reads several"
			     : error);
	}
	return report;
}
