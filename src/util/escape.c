#include "util/escape.h"

#include <langinfo.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "util/text.h"

/* Decodes one character and returns its length, or 0 if it is not valid UTF-8. */
static size_t decode(const unsigned char *bytes, uint32_t *point)
{
	static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
	*point = bytes[0];
	if (bytes[0] < 0x80) {
		return 1;
	}
	size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
	*point &= 0x7fU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80) {
			return 0;
		}
		*point = *point << 6 | (bytes[i] & 0x3fU);
	}
	bool valid = bytes[0] >= 0xc0 && bytes[0] < 0xf8 && *point >= smallest[length] &&
		     *point <= 0x10ffff && (*point < 0xd800 || *point > 0xdfff);
	return valid ? length : 0;
}

static bool is_anything(uint32_t point)
{
	return point != 0;
}

static bool is_ascii(uint32_t point)
{
	return point >= 0x20 && point < 0x7f;
}

static bool is_printable(uint32_t point)
{
	bool reorders =
		(point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
	bool invisible = point == 0xfeff || point == 0xfffe || point == 0xffff;
	return is_ascii(point) || (point >= 0xa0 && !reorders && !invisible);
}

static const char *escape(const char *text, bool (*keep)(uint32_t))
{
	const unsigned char *in = (const unsigned char *)text;
	while (is_ascii(*in)) {
		in++;
	}
	if (!*in) {
		return text;
	}
	char *escaped = memory_new(4 * strlen(text) + 1);
	char *out = escaped;
	for (in = (const unsigned char *)text; *in;) {
		uint32_t point = 0;
		size_t length = decode(in, &point);
		if (length && keep(point)) {
			out = mempcpy(out, in, length);
			in += length;
		} else if (*in == '\n' || *in == '\r') {
			out = stpcpy(out, *in++ == '\n' ? "\\n" : "\\r");
		} else {
			out += snprintf(out, 5, "\\x%02x", *in++);
		}
	}
	return escaped;
}

bool escape_locale_is_utf8(void)
{
	return text_is(nl_langinfo(CODESET), "UTF-8");
}

const char *escape_invalid(const char *text)
{
	return escape(text, is_anything);
}

const char *escape_controls(const char *text)
{
	return escape(text, is_printable);
}

const char *escape_ascii(const char *text)
{
	return escape(text, is_ascii);
}

const char *escape_terminal(const char *text)
{
	return escape_locale_is_utf8() ? escape_controls(text) : escape_ascii(text);
}

/* A command substitution that prints the bytes, in ASCII alone. */
static const char *printed(const char *text, size_t length)
{
	char *format = memory_new(4 * length + 1);
	char *out = format;
	for (size_t i = 0; i < length; i++) {
		unsigned char byte = (unsigned char)text[i];
		if (is_ascii(byte) && !strchr("%\\'", byte) && (i > 0 || byte != '-')) {
			*out++ = (char)byte;
		} else {
			out += snprintf(out, 5, "\\%03o", byte);
		}
	}
	return text_format("\"$(printf '%s')\"", format);
}

const char *escape_shell(const char *text)
{
	const char *plain =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+/.,:=";
	if (*text && !text[strspn(text, plain)]) {
		return text;
	}
	if (text_is(escape_terminal(text), text)) {
		return text_format("'%s'", text_replace(text, "'", "'\\''"));
	}
	/* A substitution drops the line breaks at its end, so those follow it in quotes. */
	size_t length = strlen(text);
	while (length > 0 && text[length - 1] == '\n') {
		length--;
	}
	if (!text[length]) {
		return printed(text, length);
	}
	return text_format("%s'%s'", printed(text, length), text + length);
}
