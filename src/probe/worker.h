#pragma once

/* Runs tasks until the socket closes. The arguments are those that follow WORKER_FLAG. */
_Noreturn void worker_main(char **arguments);
