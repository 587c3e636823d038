/* What `egldoctor trace` saw of a program. */
#pragma once

#include "report/library.h"

/* clang-format off */
#define PROCESS_FIELDS(F) \
	F(INT, _, id, "Its process ID, which it keeps when it goes on to run another executable.") \
	F(INT, _, parent, "Its parent's ID; 0 for the command's own process.") \
	F(FLAG, _, forked, "Whether it is a fork that has run no executable of its own.") \
	F(TEXT, _, executable, "The real path of its executable; for a script, the interpreter's.") \
	F(INDEX, _, status, "Its exit status, or 128 plus the signal that ended it, if that was seen.") \
	F(VARIABLES, _, variables, "The known variables at its last failed set-up call, else at its last set-up call, else at its end.", .free_text = true) \
	F(INT, _, address_space_kib, "The limit that ulimit -v would then have shown; 0 is unlimited.") \
	F(INT, _, address_space_peak_kib, "Under such a limit, the most that it had taken when it called exit; else 0.") \
	F(LIST, library, libraries, "Each load that failed, and the libraries of interest that loaded, in order. A fork has its parent's first.") \
	F(TEXTS, _, interposers, "After a failure, the entries of LD_PRELOAD that have a set-up call's name among their symbols.") \
	F(LIST, step, steps, "Its set-up calls, in the order in which they began.") \
	F(INT, _, omitted, "How many steps were left out of a long list.")
struct process { PROCESS_FIELDS(MEMBER) };
RECORD(process, PROCESS_FIELDS);

#define PROGRAM_FIELDS(F) \
	F(TEXT, _, executable, "The real path of the command, or its name if it was not found. Never its arguments.") \
	F(VARIABLES, _, variables, "The known variables that it was started with.", .free_text = true) \
	F(INT, _, status, "Its exit status, or 128 plus the signal that ended it.") \
	F(INT, _, signal, "The signal that ended it, or 0.") \
	F(INT, _, interrupted, "The first signal by which egldoctor was asked to end it, or 0. A time limit counts as SIGALRM.") \
	F(INT, _, start_error, "The errno of starting it, or 0.") \
	F(FLAG, _, traced, "Whether the command, or any other process in the list, was traced.") \
	F(TEXT, _, untraced, "Why the command, or a program that it started, ran untraced.") \
	F(INT, _, dropped, "How many bytes were lost from the middle of a full event log.") \
	F(LIST, process, processes, "The command's own, as it last was; then those that made a set-up call or sought a library of interest.") \
	F(INT, _, omitted, "How many processes were left out of a long list.")
struct program { PROGRAM_FIELDS(MEMBER) };
RECORD(program, PROGRAM_FIELDS);
/* clang-format on */
