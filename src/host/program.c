#include "host/program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/api.h"
#include "host/elf.h"
#include "util/file.h"

#define SYSTEM_DIRECTORIES "/lib /lib64 /lib/*-linux-gnu /usr/lib /usr/lib64 /usr/lib/*-linux-gnu"
#define MAX_FIRST_LINE 256
#define MAX_INTERPRETERS 4
#define MAX_SCRIPT_SIZE (1 << 20)
#define MAX_SCRIPTS 8

void program_add_directory(struct host *host, const char *directory)
{
	directory = file_real_path(directory);
	/* A directory with its own C library cannot serve a worker, which has the system's. */
	if (!*directory || strpbrk(directory, ":;") ||
	    text_matches(directory, SYSTEM_DIRECTORIES) ||
	    file_exists(text_format("%s/libc.so.6", directory))) {
		return;
	}
	struct texts names = text_words("libstdc++.so.6 libGLdispatch.so.0");
	for (enum api_id api = 0; api < API_COUNT; api++) {
		PUSH(names, api_get(api)->loader);
	}
	FOR_EACH (name, names) {
		const char *path = text_format("%s/%s", directory, name);
		if (file_exists(path)) {
			texts_add(&host->own_directories, directory);
			texts_add(&host->own_libraries, path);
		}
	}
}

void program_use_environment(struct host *host)
{
	if (host_is(host, SETTING_CONDA)) {
		program_add_directory(host,
				      text_format("%s/lib", host_variable(host, "CONDA_PREFIX")));
	}
}

static const char *find_command(const char *command)
{
	if (strchr(command, '/')) {
		return file_real_path(command);
	}
	FOR_EACH (directory, text_split(text_or(getenv("PATH"), "/usr/bin:/bin"), ":")) {
		const char *path = text_format("%s/%s", directory, command);
		if (access(path, X_OK) == 0 && !file_is_directory(path)) {
			return file_real_path(path);
		}
	}
	return "";
}

/* The command that a script's first line names, past any env; or "". */
static const char *interpreter_of(const char *path)
{
	char line[MAX_FIRST_LINE] = "";
	int fd = file_open(path);
	if (fd < 0) {
		return "";
	}
	ssize_t got = read(fd, line, sizeof(line) - 1);
	close(fd);
	if (got < 0 || !text_starts(line, "#!")) {
		return "";
	}
	FOR_EACH (word, text_split(text_cut(line + 2, strcspn(line + 2, "\r\n")), " \t")) {
		if (!text_is(path_base(word), "env") && *word != '-' && !strchr(word, '=')) {
			return word;
		}
	}
	return "";
}

void program_use_command(struct host *host, const char *command)
{
	const char *path = find_command(command);
	for (int i = 0; i < MAX_INTERPRETERS && *interpreter_of(path); i++) {
		path = find_command(interpreter_of(path));
	}
	FOR_EACH (directory, elf_run_path(path)) {
		program_add_directory(host, directory);
	}
	if (!host->own_directories.len) {
		program_use_environment(host);
	}
}

struct texts program_lines_with(char *const *command, const char *text)
{
	struct texts lines = {0};
	for (int i = 0; i < MAX_SCRIPTS && command[i]; i++) {
		const char *path = i ? command[i] : find_command(command[i]);
		const char *script = file_read(path, MAX_SCRIPT_SIZE).bytes;
		const char *source = text_has(script, text) ? script : command[i];
		FOR_EACH (line, text_split(source, "\n")) {
			texts_add(&lines, text_has(line, text) ? line : "");
		}
	}
	return lines;
}
