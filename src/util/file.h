/* Files, read so that a FIFO, a link loop or a huge file stalls nothing. */
#pragma once

#include "util/text.h"

struct content {
	const char *bytes; /* terminated; "" on error */
	size_t size;
	int error; /* errno; EINVAL: not a regular file; EFBIG: over the limit */
};

/* Opens a regular file for reading. Returns -1 with errno as in `struct content`. */
int file_open(const char *path);
struct content file_read(const char *path, size_t limit);
/* The same for any open descriptor. */
struct content file_read_all(int fd, size_t limit);
/* The trimmed text of a small file, or "". */
const char *file_text(const char *path);
bool file_exists(const char *path);
bool file_is_directory(const char *path);
/* The path with every link resolved, or "". */
const char *file_real_path(const char *path);
/* The sorted paths in a directory whose names match one of the space-separated patterns. */
struct texts file_list(const char *directory, const char *patterns);
struct texts file_glob(const char *pattern);
/* What a symbolic link points to, or "" for any other file. */
const char *file_link_target(const char *path);
/* The path itself, or the nearest directory above it that exists. */
const char *file_nearest_existing(const char *path);
