#include "probe/worker.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probe/call.h"
#include "probe/tasks.h"

static task_function *const functions[] = {
	[TASK_OPEN_NODE] = task_open_node,     [TASK_EGL_LOAD] = task_egl_load,
	[TASK_EGL_LIST] = task_egl_list,       [TASK_EGL_IDENTIFY] = task_egl_identify,
	[TASK_EGL_CUDA] = task_egl_cuda,       [TASK_RENDER] = task_render,
	[TASK_EGL_INFO] = task_egl_info,       [TASK_CL_LOAD] = task_cl_load,
	[TASK_CL_LIST] = task_cl_list,         [TASK_CL_PLATFORM] = task_cl_platform,
	[TASK_CL_IDENTIFY] = task_cl_identify, [TASK_COMPUTE] = task_compute,
	[TASK_CL_INFO] = task_cl_info,         [TASK_CUDA_LIST] = task_cuda_list,
	[TASK_LIBRARY] = task_library,         [TASK_ROUTE] = task_route,
};

/* When a driver calls exit, the other drivers' exit handlers could hang or crash and hide it. */
static void leave_at_once(int status, void *unused)
{
	(void)unused;
	_exit(status);
}

void worker_main(int socket, int current_call)
{
	struct current_call *page =
		mmap(NULL, sizeof(*page), PROT_WRITE, MAP_SHARED, current_call, 0);
	FILE *tasks = fdopen(socket, "r");
	if (page == MAP_FAILED || !tasks) {
		fatal("%s is for egldoctor's own use", WORKER_FLAG);
	}
	close(current_call);
	fcntl(socket, F_SETFD, FD_CLOEXEC);
	setvbuf(stdout, NULL, _IONBF, 0);
	call_connect(socket, page);

	char *line = NULL;
	size_t capacity = 0;
	for (ssize_t length; (length = getline(&line, &capacity, tasks)) > 0;) {
		const struct task *task = wire_parse(task_type(), line, (size_t)length);
		if (!task) {
			break;
		}
		/* The newest handler runs first. */
		on_exit(leave_at_once, NULL);
		struct answer *answer = RECORD_NEW(answer);
		call_start_task(task);
		functions[task->kind](task, answer);
		if (task->ld_debug) {
			answer->dependencies = library_failed_requests();
		}
		call_finish_task(answer);
	}
	_exit(0);
}
