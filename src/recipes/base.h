#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The size at which egldoctor proves a route. A pixel is four bytes: R, G, B and A. */
enum {
	WIDTH = 64,
	HEIGHT = 48,
	PIXELS = WIDTH * HEIGHT,
	BYTES = PIXELS * 4,
	FRAMES = 3
};

/* The helpers are only declared here. Their bodies follow main and the route itself. */
static char gl_name[256];
static uint8_t gl_uuid[16];
static void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));
static int reject(const char *format, ...) __attribute__((format(printf, 1, 2)));
static int has_word(const char *list, const char *word);
static void next_gl_context(void);
static void check_gl(const char *call);
#define GL(call) (call, check_gl(#call))

/* ==== Saying what went wrong ==== */

#include <stdarg.h>

static char rejections[8192];

static void fail(const char *format, ...)
{
	static char text[sizeof(rejections) + 256];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	/* Names and logs come from drivers, and must not steer the terminal. */
	for (char *c = text; *c; c++) {
		if ((*c < ' ' || *c > '~') && *c != '\n') {
			*c = '?';
		}
	}
	fprintf(stderr, "FAILED: %s\n", text);
	exit(1);
}

/* Notes why a device cannot be used, in case no other can. Returns 0. */
static int reject(const char *format, ...)
{
	char reason[1024];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(reason, sizeof(reason), format, arguments);
	va_end(arguments);
	if (!strstr(rejections, reason)) {
		size_t used = strlen(rejections);
		snprintf(rejections + used, sizeof(rejections) - used, "\n  %s", reason);
	}
	return 0;
}

static void give_up(void)
{
	fail("this route cannot be set up here:%s", rejections);
}

static void check_gl(const char *call)
{
	GLenum code = glGetError();
	if (code != GL_NO_ERROR) {
		fail("%.*s gave GL error 0x%04X", (int)strcspn(call, "("), call, code);
	}
}

/* ==== What a driver offers ==== */

static int has_word(const char *list, const char *word)
{
	size_t length = strlen(word);
	while (list && *list) {
		size_t span = strcspn(list, " ");
		if (span == length && !strncmp(list, word, length)) {
			return 1;
		}
		list += span + strspn(list + span, " ");
	}
	return 0;
}

static int gl_lists(const char *extension)
{
	GLint count = 0;
	GL(glGetIntegerv(GL_NUM_EXTENSIONS, &count));
	for (GLint i = 0; i < count; i++) {
		if (has_word((const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i), extension)) {
			return 1;
		}
	}
	return 0;
}

/* Sets gl_name and gl_uuid for the current context. The UUID is zeros if GL does not tell it. */
static int identify_gl(const char *place, void (*get_bytes)(void))
{
	const char *renderer = (const char *)glGetString(GL_RENDERER);
	const char *version = (const char *)glGetString(GL_VERSION);
	if (!renderer || !version) {
		return reject("%s: glGetString returns nothing; link the driver's own GL library, "
			      "such as -lGLESv2",
			      place);
	}
	snprintf(gl_name, sizeof(gl_name), "%s (%.128s)", place, renderer);
	if (strtol(version + strcspn(version, "0123456789"), NULL, 10) < 3) {
		return reject("%s has GL version %s, and 3 is needed", gl_name, version);
	}
	memset(gl_uuid, 0, sizeof(gl_uuid));
	if (get_bytes && gl_lists("GL_EXT_memory_object")) {
		((PFNGLGETUNSIGNEDBYTEI_VEXTPROC)get_bytes)(GL_DEVICE_UUID_EXT, 0, gl_uuid);
		glGetError();
	}
	return 1;
}
