#pragma once

/* The first argument by which the program starts itself as a worker. */
#define WORKER_FLAG "--worker"

/* Runs tasks from the socket until it closes. The arguments are file descriptors. */
_Noreturn void worker_main(int socket, int current_call);
