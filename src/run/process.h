/* One worker process: starting it, listening to it and making sure that it ends. */
#pragma once

#include <sys/types.h>

#include "report/report.h"
#include "report/task.h"

struct process {
	pid_t pid;    /* 0 if there is none */
	int socket;   /* tasks down, messages up; -1 after the worker has closed it */
	int capture;  /* its stdout and stderr */
	int lifeline; /* closing this, as the kernel does if we are killed, kills its whole group */
	struct current_call *current_call;
	char *inbox;
	size_t inbox_size;
};

/* Returns false, with errno set, if the system is out of processes or descriptors. */
bool process_start(struct process *process, const struct change *change);
/* Kills the worker and whatever it started. It is left for the caller to reap. */
void process_stop(struct process *process);

enum receipt {
	RECEIPT_NONE,
	RECEIPT_MESSAGE,
	RECEIPT_GARBAGE,
};

/* Takes the next message without waiting. */
enum receipt process_receive(struct process *process, struct message **message);
/* The step for the call that the worker had announced when it ended with this status. */
struct step *process_last_step(const struct process *process, enum status status, int code);
/* Makes a change in this process, as it is made in a worker. */
void process_apply(const struct change *change);
