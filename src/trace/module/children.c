/*
 * The programs that a traced one starts. Where one could not load this module, its dynamic linker
 * would complain on stderr, so it is started without. All of this may run in a vfork child.
 */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trace/module/events.h"
#include "trace/module/libc.h"

#define AUDIT "LD_AUDIT="

extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

/* Where an entry of the environment names this module, or NULL. */
static const char *find_module(const char *entry)
{
	const char *list = string_after(entry, AUDIT);
	return list ? string_find_item(list, ':', events_paths.module) : NULL;
}

static const char *find_audit_entry(char *const *environment)
{
	for (; environment && *environment; environment++) {
		if (find_module(*environment)) {
			return *environment;
		}
	}
	return NULL;
}

static size_t count_entries(char *const *environment)
{
	size_t count = 0;
	while (environment[count]) {
		count++;
	}
	return count;
}

size_t children_environment_size(char *const *environment)
{
	const char *entry = find_audit_entry(environment);
	size_t text = entry ? string_length(entry) + 1 : 0;
	return (count_entries(environment) + 1) * sizeof(char *) + text;
}

/* Copies the entry without this module. Returns NULL if no other auditor is left. */
static char *copy_without_module(const char *entry, char *copy)
{
	const char *module = find_module(entry);
	const char *rest = module + string_length(events_paths.module);
	size_t kept = (size_t)(module - entry);
	if (*rest) {
		rest++;
	} else if (module[-1] == ':') {
		kept--;
	} else {
		return NULL;
	}
	memcpy(copy, entry, kept);
	string_put(copy + kept, rest);
	return copy;
}

char **children_environment(char *const *environment, void *room)
{
	const char *audit = find_audit_entry(environment);
	char **copy = room;
	char *text = (char *)(copy + count_entries(environment) + 1);
	size_t count = 0;
	for (; *environment; environment++) {
		char *entry =
			*environment == audit ? copy_without_module(audit, text) : *environment;
		if (entry) {
			copy[count++] = entry;
		}
	}
	copy[count] = NULL;
	return copy;
}

static bool is_foreign(const char *path)
{
	Elf64_Ehdr header = {0};
	long fd = system_open(path);
	bool is_elf = system_read_at(fd, &header, sizeof(header), 0) &&
		      string_after((char *)header.e_ident, ELFMAG);
	system_close(fd);
	return is_elf && (header.e_ident[EI_CLASS] != ELFCLASS64 ||
			  header.e_machine != __ehdr_start.e_machine);
}

/* How one of the functions that start a program takes its arguments. */
struct starter {
	int path;
	int environment;
	bool searches; /* for a name with no slash, in PATH */
	bool spawns;   /* it returns, and its first argument receives the child */
};

static enum obstacle find_obstacle(const struct starter *starter, const word *arguments)
{
	const char *path = pointer(arguments[starter->path]);
	if (!find_audit_entry(pointer(arguments[starter->environment]))) {
		return OBSTACLE_NO_VARIABLE;
	}
	/* access goes by the real user and drops capabilities, as exec is about to. */
	if (SYSTEM(faccessat, (word)AT_FDCWD, (word)events_paths.module, R_OK) != 0) {
		return OBSTACLE_UNREACHABLE;
	}
	if (starter->searches && string_base_name(path) == path) {
		return OBSTACLE_NONE;
	}
	return is_foreign(path) ? OBSTACLE_FOREIGN : OBSTACLE_NONE;
}

static struct reply start(const struct starter *starter, word function, word *arguments)
{
	const char *path = pointer(arguments[starter->path]);
	if (!path) {
		return reply_with(system_invoke(function, arguments));
	}
	struct start_facts facts = {system_process(), find_obstacle(starter, arguments)};
	if (facts.obstacle == OBSTACLE_UNREACHABLE || facts.obstacle == OBSTACLE_FOREIGN) {
		char *const *environment = pointer(arguments[starter->environment]);
		void *room = __builtin_alloca(children_environment_size(environment));
		arguments[starter->environment] = (word)children_environment(environment, room);
	}
	if (!starter->spawns) {
		events_write_path(EVENT_EXEC, FACTS(facts), path);
		word result = system_invoke(function, arguments);
		events_write_alone(EVENT_EXEC_FAILED, NULL, 0);
		return reply_with(result);
	}
	word result = system_invoke(function, arguments);
	if ((int)result == 0 && arguments[0]) {
		facts.process = *(const pid_t *)pointer(arguments[0]);
		events_write_path(EVENT_EXEC, FACTS(facts), path);
	}
	return reply_with(result);
}

static const struct starter by_path = {.path = 0, .environment = 2};
static const struct starter by_name = {.path = 0, .environment = 2, .searches = true};

static struct reply on_execve(const struct invocation *invocation)
{
	return start(&by_path, invocation->target->real, invocation->arguments);
}

static struct reply on_execvpe(const struct invocation *invocation)
{
	return start(&by_name, invocation->target->real, invocation->arguments);
}

static struct reply on_execv(const struct invocation *invocation)
{
	invocation->arguments[2] = (word)libc_environment();
	return start(&by_path, libc_function("execve"), invocation->arguments);
}

static struct reply on_execvp(const struct invocation *invocation)
{
	invocation->arguments[2] = (word)libc_environment();
	return start(&by_name, libc_function("execvpe"), invocation->arguments);
}

static struct reply on_spawn(const struct invocation *invocation)
{
	static const struct starter starter = {.path = 1, .environment = 5, .spawns = true};
	return start(&starter, invocation->target->real, invocation->arguments);
}

static struct reply on_spawnp(const struct invocation *invocation)
{
	static const struct starter starter = {
		.path = 1, .environment = 5, .searches = true, .spawns = true};
	return start(&starter, invocation->target->real, invocation->arguments);
}

/*
 * Only its parent learns of the signal that killed a child inside a call. Threads other than the
 * first are left alone: they may be cancelled here, and older unwinders cannot pass this module.
 */
static struct reply note_end(const struct invocation *invocation, int status_argument)
{
	if (system_thread() != system_process()) {
		return reply_jump(invocation);
	}
	int own_status = 0;
	int *status = pointer(invocation->arguments[status_argument]);
	if (!status) {
		status = &own_status;
		invocation->arguments[status_argument] = (word)status;
	}
	word result = call_real(invocation);
	if ((int)result > 0 && (WIFEXITED(*status) || WIFSIGNALED(*status))) {
		struct reaped_facts facts = {(int32_t)result, *status};
		struct piece piece = FACTS(facts);
		events_write_alone(EVENT_REAPED, &piece, 1);
	}
	return reply_with(result);
}

static struct reply on_wait(const struct invocation *invocation)
{
	return note_end(invocation, 0);
}

static struct reply on_waitpid(const struct invocation *invocation)
{
	return note_end(invocation, 1);
}

const struct hook children_hooks[] = {
	{"execve", on_execve},
	{"execvpe", on_execvpe},
	{"execv", on_execv},
	{"execvp", on_execvp},
	{"posix_spawn", on_spawn},
	{"posix_spawnp", on_spawnp},
	{"wait", on_wait},
	{"wait3", on_wait},
	{"waitpid", on_waitpid},
	{"wait4", on_waitpid},
	{NULL, NULL},
};
