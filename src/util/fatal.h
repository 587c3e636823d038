/* Ends a run that cannot go on. */
#pragma once

/* Prints "egldoctor: MESSAGE" on stderr and exits with EXIT_TROUBLE. */
_Noreturn void fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* From now on, in place of EXIT_TROUBLE. */
void fatal_exits_with(int status);
