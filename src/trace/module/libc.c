#include "trace/module/libc.h"

static const struct link_map *libc;
static word errno_location;
static char ***environment;
static bool ready;

/* Before glibc 2.34, some of the hooked functions were in libdl and libpthread. */
static bool is_part_of_libc(const char *soname)
{
	return string_is(soname, "libc.so.6") || string_is(soname, "libdl.so.2") ||
	       string_is(soname, "libpthread.so.0");
}

static void install(const struct link_map *map)
{
	static const struct hook *const tables[] = {dlerror_hooks, variables_hooks, children_hooks};
	struct segments segments;
	symbols_read_segments(map, &segments);
	for (size_t i = 0; i < COUNT(tables); i++) {
		for (const struct hook *hook = tables[i]; hook->name; hook++) {
			struct target target = {hook->name, hook->handle, .library = map};
			thunks_install(target, &segments);
		}
	}
}

void libc_note_object(const struct link_map *map)
{
	/* The first definition is the one in use: an executable may hold a copy of the variable. */
	if (!environment) {
		environment = pointer(symbols_address(map, "__environ"));
	}
	const char *soname = symbols_soname(map);
	if (string_is(soname, "libc.so.6")) {
		libc = map;
		errno_location = symbols_address(map, "__errno_location");
	}
	if (is_part_of_libc(soname)) {
		install(map);
	}
}

void libc_note_ready(void)
{
	ready = true;
}

word libc_function(const char *name)
{
	return libc ? thunks_real(libc, name) : 0;
}

int *libc_errno(void)
{
	static int unused;
	return errno_location ? pointer(INVOKE(errno_location, 0)) : &unused;
}

char *const *libc_environment(void)
{
	static char *const empty[] = {NULL};
	if (environment && *environment) {
		return *environment;
	}
	return ready ? empty : system_start.environment;
}
