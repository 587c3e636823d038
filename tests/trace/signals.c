/*
 * Usage: signals FILE
 * Writes its process ID to the file, and then prints each signal that it receives, until a
 * real-time signal ends it.
 */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	const int numbers[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGRTMIN};
	sigset_t set;
	sigemptyset(&set);
	for (size_t i = 0; i < sizeof(numbers) / sizeof(numbers[0]); i++) {
		sigaddset(&set, numbers[i]);
	}
	sigprocmask(SIG_BLOCK, &set, NULL);
	FILE *file = argc == 2 ? fopen(argv[1], "w") : NULL;
	if (!file) {
		return 2;
	}
	fprintf(file, "%d\n", getpid());
	fclose(file);
	for (int number = 0; sigwait(&set, &number) == 0 && number != SIGRTMIN;) {
		dprintf(STDOUT_FILENO, "%d\n", number);
	}
	return 0;
}
