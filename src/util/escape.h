/* Keeps text from drivers, files and the environment inert wherever it is printed. */
#pragma once

#include <stdbool.h>

/* Whether the locale's encoding is UTF-8. */
bool escape_locale_is_utf8(void);
/* Valid UTF-8: each stray byte becomes the text \xNN. */
const char *escape_invalid(const char *text);
/* One line of printable UTF-8: control and direction characters become \n or \xNN too. */
const char *escape_controls(const char *text);
/* The same in printable ASCII. */
const char *escape_ascii(const char *text);
/* Whichever of those two suits the locale. */
const char *escape_terminal(const char *text);
/* One shell word that expands to exactly these bytes, and that the locale can show. */
const char *escape_shell(const char *text);
