#include "run/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "probe/worker.h"
#include "util/file.h"

#define READ_SIZE 16384

enum {
	PARENT_SOCKET,
	CHILD_SOCKET,
	LIFELINE_READ,
	LIFELINE_WRITE,
	CAPTURE,
	CURRENT_CALL,
	FD_COUNT
};

/* A file in memory that cannot grow, so that endless output costs nothing. */
static int sealed_file(const char *name, off_t size)
{
	int fd = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd >= 0 && ftruncate(fd, size) != 0) {
		close(fd);
		return -1;
	}
	if (fd >= 0) {
		fcntl(fd, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK);
	}
	return fd;
}

static const char *own_path(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands over a pointer */
	const char *started_as = (const char *)getauxval(AT_EXECFN);
	return file_exists("/proc/self/exe") ? "/proc/self/exe" : text_or(started_as, "");
}

void process_apply(const struct change *change)
{
	variables_apply(change->env);
	struct rlimit limit;
	if (change->address_space_kib >= 0 && getrlimit(RLIMIT_AS, &limit) == 0) {
		limit.rlim_cur = change->address_space_kib
					 ? (rlim_t)change->address_space_kib * 1024
					 : RLIM_INFINITY;
		limit.rlim_max = limit.rlim_max > limit.rlim_cur ? limit.rlim_max : limit.rlim_cur;
		setrlimit(RLIMIT_AS, &limit);
	}
}

static void tie_to_parent(pid_t parent, int lifeline)
{
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/* That signal reaches the worker alone. This one also reaches what a driver has started. */
	fcntl(lifeline, F_SETOWN, -getpid());
	fcntl(lifeline, F_SETSIG, SIGKILL);
	fcntl(lifeline, F_SETFL, O_ASYNC);
	if (getppid() != parent) {
		_exit(EXIT_TROUBLE);
	}
}

static _Noreturn void become_worker(const int fds[FD_COUNT], struct current_call *current_call,
				    const struct change *change)
{
	/* A limit of one byte, unlike zero, also stops a core dump to a pipe. */
	if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) != 0) {
		setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
	}
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
	dup2(null >= 0 ? null : fds[CAPTURE], STDIN_FILENO);
	dup2(fds[CAPTURE], STDOUT_FILENO);
	dup2(fds[CAPTURE], STDERR_FILENO);
	fcntl(fds[CHILD_SOCKET], F_SETFD, 0);
	fcntl(fds[LIFELINE_READ], F_SETFD, 0);
	fcntl(fds[CURRENT_CALL], F_SETFD, 0);
	process_apply(change);
	execl(own_path(), "egldoctor", WORKER_FLAG, text_format("%d", fds[CHILD_SOCKET]),
	      text_format("%d", fds[CURRENT_CALL]), NULL);
	current_call->stage = -errno;
	_exit(EXIT_TROUBLE);
}

bool process_start(struct process *process, const struct change *change)
{
	int fds[FD_COUNT] = {-1, -1, -1, -1, -1, -1};
	struct current_call *current_call = MAP_FAILED;
	pid_t parent = getpid();
	pid_t pid = -1;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, &fds[PARENT_SOCKET]) == 0 &&
	    pipe2(&fds[LIFELINE_READ], O_CLOEXEC) == 0 &&
	    (fds[CAPTURE] = sealed_file("output", OUTPUT_CAPACITY)) >= 0 &&
	    (fds[CURRENT_CALL] = sealed_file("notice", sizeof(*current_call))) >= 0) {
		current_call = mmap(NULL, sizeof(*current_call), PROT_READ | PROT_WRITE, MAP_SHARED,
				    fds[CURRENT_CALL], 0);
	}
	if (current_call != MAP_FAILED && (pid = fork()) == 0) {
		tie_to_parent(parent, fds[LIFELINE_READ]);
		become_worker(fds, current_call, change);
	}
	int error = errno;
	for (int i = 0; i < FD_COUNT; i++) {
		bool ours = pid > 0 && (i == PARENT_SOCKET || i == LIFELINE_WRITE || i == CAPTURE);
		if (fds[i] >= 0 && !ours) {
			close(fds[i]);
		}
	}
	if (pid > 0) {
		*process = (struct process){pid,
					    fds[PARENT_SOCKET],
					    fds[CAPTURE],
					    fds[LIFELINE_WRITE],
					    current_call,
					    NULL,
					    0};
	} else if (current_call != MAP_FAILED) {
		munmap(current_call, sizeof(*current_call));
	}
	errno = error;
	return pid > 0;
}

void process_stop(struct process *process)
{
	if (!process->pid) {
		return;
	}
	/* A worker that has only just been forked has no group of its own yet. */
	if (kill(-process->pid, SIGKILL) != 0 && getpgid(process->pid) == getpgrp()) {
		kill(process->pid, SIGKILL);
	}
	if (process->socket >= 0) {
		close(process->socket);
	}
	close(process->capture);
	close(process->lifeline);
	munmap(process->current_call, sizeof(*process->current_call));
	free(process->inbox);
	*process = (struct process){0};
}

static bool fill_inbox(struct process *process)
{
	char *inbox = process->socket >= 0
			      ? realloc(process->inbox, process->inbox_size + READ_SIZE)
			      : NULL;
	if (!inbox) {
		return false;
	}
	process->inbox = inbox;
	ssize_t got = recv(process->socket, inbox + process->inbox_size, READ_SIZE, MSG_DONTWAIT);
	if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) {
		close(process->socket);
		process->socket = -1;
	}
	process->inbox_size += got > 0 ? (size_t)got : 0;
	return got > 0;
}

enum receipt process_receive(struct process *process, struct message **message)
{
	const char *end = NULL;
	while (!process->inbox_size || !(end = memchr(process->inbox, '\n', process->inbox_size))) {
		if (process->inbox_size > MAX_MESSAGE) {
			return RECEIPT_GARBAGE;
		}
		if (!fill_inbox(process)) {
			return RECEIPT_NONE;
		}
	}
	size_t length = (size_t)(end - process->inbox) + 1;
	*message = wire_parse(message_type(), process->inbox, length);
	process->inbox_size -= length;
	memmove(process->inbox, process->inbox + length, process->inbox_size);
	return *message && ((*message)->step || (*message)->answer) ? RECEIPT_MESSAGE
								    : RECEIPT_GARBAGE;
}

static const char *signal_name(int number)
{
	static const char *const names[] = {
		[SIGABRT] = "SIGABRT", [SIGALRM] = "SIGALRM", [SIGBUS] = "SIGBUS",
		[SIGFPE] = "SIGFPE",   [SIGHUP] = "SIGHUP",   [SIGILL] = "SIGILL",
		[SIGINT] = "SIGINT",   [SIGKILL] = "SIGKILL", [SIGPIPE] = "SIGPIPE",
		[SIGSEGV] = "SIGSEGV", [SIGSYS] = "SIGSYS",   [SIGTERM] = "SIGTERM",
		[SIGTRAP] = "SIGTRAP", [SIGXCPU] = "SIGXCPU", [SIGXFSZ] = "SIGXFSZ",
	};
	return (size_t)number < COUNT(names) && names[number] ? names[number]
							      : text_format("signal %d", number);
}

struct step *process_last_step(const struct process *process, enum status status, int code)
{
	const struct current_call *current_call = process->current_call;
	int stage = current_call->stage;
	if (current_call->serial == 0 && stage < 0) {
		fatal("cannot start a worker: %s", strerror(-stage));
	}
	struct step *step = RECORD_NEW(step);
	step->stage = stage >= 0 && stage < STAGE_COUNT ? (enum stage)stage : STAGE_EGL_LOAD;
	step->call = text_or(text_cut(current_call->call, sizeof(current_call->call)), "start-up");
	step->status = status;
	step->code = code;
	step->error = status == STATUS_CRASH && code ? signal_name(code) : "";
	step->output = wire_take_output(process->capture, OUTPUT_KEPT);
	return step;
}
