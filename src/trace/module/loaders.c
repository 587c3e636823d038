#include "trace/module/loaders.h"

#include "trace/module/events.h"
#include "trace/module/wrapper.h"

#define MAX_LOADERS 64
/* The place of setEGLError in the table that glvnd hands its vendors, in version 0 of its ABI. */
#define GLVND_SET_ERROR 7

/* Entries come and go only under the dynamic linker's lock. */
static struct loader {
	const struct link_map *map;
	word start;
	word end;
	unsigned apis;
	word set_egl_error;
} loaders[MAX_LOADERS];

/* The thread whose last failure's code could not be read. */
static word unread_thread;

extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));

/* Drivers export some of the same functions. A wheel's private copy has a name like libEGL-1a2b.so.
 */
static bool has_loader_name(const char *name)
{
	static const char *const names[] = {
		"libEGL",  "libGL",     "libGLX", "libOpenCL", "libvulkan",
		"libcuda", "libOSMesa", "libX11", "libxcb",    "libwayland-client",
	};
	for (size_t i = 0; i < COUNT(names); i++) {
		const char *rest = string_after(name, names[i]);
		if (rest && (*rest == '.' || *rest == '-')) {
			return true;
		}
	}
	return false;
}

static struct loader *find_by_map(const struct link_map *map)
{
	for (struct loader *loader = loaders; loader < loaders + MAX_LOADERS; loader++) {
		if (loader->map == map) {
			return loader;
		}
	}
	return NULL;
}

static struct loader *find_by_address(word address)
{
	for (struct loader *loader = loaders; loader < loaders + MAX_LOADERS; loader++) {
		if (address >= loader->start && address < loader->end) {
			return loader;
		}
	}
	return NULL;
}

static struct target target_of(const struct call *call, const struct link_map *library, word real);

/* For eglGetProcAddress and its like. */
static struct reply on_find(const struct invocation *invocation)
{
	const struct call *finder = invocation->target->call;
	const char *name = pointer(invocation->arguments[calls_parameter(finder, PARAMETER_TEXT)]);
	const struct call *wanted = NULL;
	for (size_t i = 0; name && !wanted && i < trace_call_count; i++) {
		if (trace_calls[i].api == finder->api && string_is(name, trace_calls[i].name)) {
			wanted = &trace_calls[i];
		}
	}
	if (!wanted) {
		return reply_jump(invocation);
	}
	/* It is logged because glvnd loads its drivers here, and one may crash. */
	word result =
		loaders_own_call(invocation) ? call_real(invocation) : wrapper_call(invocation);
	if (finder->returns == RETURNS_HANDLE) {
		struct target target = target_of(wanted, invocation->target->library, result);
		return reply_with(thunks_wrap(&target));
	}
	word *found = pointer(invocation->arguments[calls_parameter(finder, PARAMETER_OUT_HANDLE)]);
	if ((int)result == 0 && found) {
		struct target target = target_of(wanted, invocation->target->library, *found);
		*found = thunks_wrap(&target);
	}
	return reply_with(result);
}

static struct reply on_egl_get_error(const struct invocation *invocation)
{
	if (unread_thread != system_thread_pointer()) {
		return reply_jump(invocation);
	}
	unread_thread = 0;
	word result = call_real(invocation);
	uint64_t code = (uint32_t)result;
	EVENT(EVENT_EGL_ERROR, FACTS(code));
	return reply_with(result);
}

static struct target target_of(const struct call *call, const struct link_map *library, word real)
{
	struct target target = {call->name, wrapper_handle, call, library, real};
	if (call->role == ROLE_FINDER) {
		target.handle = on_find;
	} else if (call->role == ROLE_EGL_ERROR) {
		target.handle = on_egl_get_error;
	}
	return target;
}

bool loaders_note_object(const struct link_map *map)
{
	if (!has_loader_name(string_base_name(map->l_name)) &&
	    !has_loader_name(symbols_soname(map))) {
		return false;
	}
	struct segments segments;
	symbols_read_segments(map, &segments);
	unsigned apis = 0;
	for (const struct call *call = trace_calls; call < trace_calls + trace_call_count; call++) {
		if (thunks_install(target_of(call, map, 0), &segments)) {
			apis |= 1U << call->api;
		}
	}
	struct loader *loader = find_by_map(NULL);
	if (apis && loader) {
		*loader = (struct loader){map, map->l_addr, (word)map->l_ld, apis, 0};
	}
	return apis != 0;
}

static struct reply on_egl_main(const struct invocation *invocation)
{
	uint32_t major_version = (uint32_t)invocation->arguments[0] >> 16;
	const word *exports = pointer(invocation->arguments[1]);
	if (major_version == 0 && exports) {
		struct loader *loader = find_by_address(exports[GLVND_SET_ERROR]);
		if (loader) {
			loader->set_egl_error = exports[GLVND_SET_ERROR];
		}
	}
	return reply_jump(invocation);
}

bool loaders_note_driver(const struct link_map *map)
{
	struct target target = {"__egl_Main", on_egl_main, .library = map};
	if (symbols_address(map, target.name)) {
		struct segments segments;
		symbols_read_segments(map, &segments);
		thunks_install(target, &segments);
		return true;
	}
	return symbols_address(map, "__glx_Main") ||
	       symbols_address(map, "vk_icdGetInstanceProcAddr") ||
	       symbols_address(map, "clIcdGetPlatformIDsKHR");
}

void loaders_forget(const struct link_map *map)
{
	struct loader *loader = find_by_map(map);
	if (loader) {
		loader->end = 0;
		loader->map = NULL;
	}
}

bool loaders_own_call(const struct invocation *invocation)
{
	/* A traced function that ends by jumping to another seems to call it from this module. */
	if (invocation->caller >= (word)__ehdr_start && invocation->caller < (word)_end) {
		return true;
	}
	const struct loader *loader = find_by_address(invocation->caller);
	return loader && (loader->apis & 1U << invocation->target->call->api);
}

int loaders_egl_error(const struct link_map *library)
{
	/* Reading clears the error, and only glvnd with a vendor loaded has a way to put it back.
	 */
	const struct loader *loader = find_by_map(library);
	word get_error = thunks_real(library, "eglGetError");
	if (!loader || !loader->set_egl_error || !get_error) {
		unread_thread = system_thread_pointer();
		return 0;
	}
	word code = INVOKE(get_error, 0);
	INVOKE(loader->set_egl_error, code);
	return (int)code;
}
