#include "run/pool.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "run/process.h"
#include "run/progress.h"
#include "run/signals.h"
#include "util/clock.h"

#define MAX_WORKERS 160
#define MAX_STEPS_PER_JOB 1000
#define TICK_MS 20
/* A call that has used this share of its time lets the jobs behind it go round. */
#define STUCK_SHARE 8
/* A worker in uninterruptible sleep cannot be killed, and must not hold the report up. */
#define REAP_LIMIT_MS 3000

struct lane {
	const struct change *change;
	struct LIST_OF(struct job) queue;
	size_t next;
	struct job *running;
	bool released;
	struct process process;
	unsigned serial;  /* of the call last seen in the current call */
	double called_ms; /* when it was first seen */
};

static struct LIST_OF(struct lane) lanes;
static int workers;       /* that belong to a lane */
static pid_t dying[1024]; /* killed, but not yet reaped */
static size_t dying_count;

struct lane *lane_new(const struct change *change)
{
	struct lane *lane = NEW(struct lane);
	lane->change = change;
	PUSH(lanes, lane);
	return lane;
}

void lane_release(struct lane *lane)
{
	lane->released = true;
}

void lane_submit(struct lane *lane, struct job *job)
{
	job->lane = lane;
	job->outcome = RECORD_NEW(outcome);
	job->answer = RECORD_NEW(answer);
	PUSH(lane->queue, job);
}

static void dismiss(struct lane *lane, bool reaped)
{
	if (!lane->process.pid) {
		return;
	}
	if (!reaped && dying_count < COUNT(dying)) {
		dying[dying_count++] = lane->process.pid;
	}
	process_stop(&lane->process);
	workers--;
}

void job_cancel(struct job *job)
{
	if (job->lane->running == job) {
		job->lane->running = NULL;
		dismiss(job->lane, false);
	}
	job->finished = true;
}

static struct job *next_job(struct lane *lane)
{
	for (; lane->next < lane->queue.len; lane->next++) {
		struct job *job = lane->queue.at[lane->next];
		if (!job->finished && job->lane == lane) {
			return job;
		}
	}
	return NULL;
}

static bool hire(struct lane *lane)
{
	if (workers < MAX_WORKERS && process_start(&lane->process, lane->change)) {
		workers++;
		return true;
	}
	/* Out of room: idle workers make way, and otherwise the lane waits for busy ones. */
	if (!workers && !dying_count) {
		fatal("cannot start a worker: %s", strerror(errno));
	}
	FOR_EACH (other, lanes) {
		if (!other->running) {
			dismiss(other, false);
		}
	}
	return false;
}

static void dispatch(struct lane *lane)
{
	struct job *job = lane->running ? NULL : next_job(lane);
	if (job && job->not_before_ms <= clock_ms() && (lane->process.pid || hire(lane))) {
		lane->running = job;
		lane->called_ms = clock_ms();
		/* If the worker has died meanwhile, reaping it ends the job. */
		wire_send(lane->process.socket, task_type(), job->task);
	}
}

static void finish(struct lane *lane)
{
	struct job *job = lane->running;
	job->finished = true;
	lane->running = NULL;
	if (lane->process.pid) {
		dispatch(lane);
	}
	job->on_done(job);
}

static void lose(struct lane *lane, enum status status, int code, const char *message, bool reaped)
{
	struct job *job = lane->running;
	if (job) {
		struct step *step = process_last_step(&lane->process, status, code);
		if (lane->process.current_call->serial == 0 && job->task->api == API_OPENCL) {
			step->stage = STAGE_CL_LOAD;
		}
		step->subject = job->task->subject;
		step->message = message;
		step->ms = clock_ms() - lane->called_ms;
		PUSH(job->steps, step);
		*job->outcome = (struct outcome){status, step};
	}
	dismiss(lane, reaped);
	if (job) {
		finish(lane);
	}
}

static void receive(struct lane *lane)
{
	struct message *message = NULL;
	for (enum receipt receipt;
	     lane->process.pid && (receipt = process_receive(&lane->process, &message));) {
		struct job *job = lane->running;
		if (receipt == RECEIPT_GARBAGE || !job || job->steps.len > MAX_STEPS_PER_JOB) {
			lose(lane, STATUS_CRASH, 0, "it wrote to the worker's own socket", false);
			return;
		}
		if (message->step) {
			PUSH(job->steps, message->step);
		}
		job->answer = message->answer ? message->answer : job->answer;
		if (message->done) {
			job->outcome = message->done;
			finish(lane);
		}
	}
}

static void reap(void)
{
	int status = 0;
	for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
		for (size_t i = 0; i < lanes.len; i++) {
			struct lane *lane = lanes.at[i];
			if (lane->process.pid == pid) {
				receive(lane);
			}
			if (lane->process.pid == pid && WIFSIGNALED(status)) {
				lose(lane, STATUS_CRASH, WTERMSIG(status), "", true);
			} else if (lane->process.pid == pid) {
				lose(lane, STATUS_EXIT, WEXITSTATUS(status), "", true);
			}
		}
		for (size_t i = 0; i < dying_count; i++) {
			dying[i] = dying[i] == pid ? dying[--dying_count] : dying[i];
		}
	}
}

static void let_jobs_overtake(struct lane *lane)
{
	for (size_t i = lane->next; i < lane->queue.len; i++) {
		struct job *job = lane->queue.at[i];
		if (job->movable && !job->finished && job->lane == lane && job != lane->running) {
			lane_submit(lane_new(lane->change), job);
			lane_release(job->lane);
		}
	}
}

/* Returns how long the lane's current call has taken. */
static double watch(struct lane *lane)
{
	if (lane->process.current_call->serial != lane->serial) {
		lane->serial = lane->process.current_call->serial;
		lane->called_ms = clock_ms();
	}
	double waited = clock_ms() - lane->called_ms;
	double timeout = lane->running->timeout_ms;
	if (waited > timeout / STUCK_SHARE) {
		let_jobs_overtake(lane);
	}
	if (waited > timeout) {
		lose(lane, STATUS_TIMEOUT, 0, text_format("no answer after %g s", timeout / 1000),
		     false);
	}
	return waited;
}

static void wait_for_news(void)
{
	struct pollfd fds[MAX_WORKERS + 1] = {{signals_fd(), POLLIN, 0}};
	struct lane *owners[MAX_WORKERS + 1] = {NULL};
	nfds_t count = 1;
	FOR_EACH (lane, lanes) {
		if (lane->process.pid) {
			owners[count] = lane;
			fds[count++] = (struct pollfd){lane->process.socket, POLLIN, 0};
		}
	}
	poll(fds, count, TICK_MS);
	for (nfds_t i = 1; i < count; i++) {
		if (fds[i].revents) {
			receive(owners[i]);
		}
	}
	int fatal_signal = fds[0].revents ? signals_take() : 0;
	if (fatal_signal) {
		pool_close();
		signals_die(fatal_signal);
	}
	if (fds[0].revents) {
		reap();
	}
}

void pool_run(void)
{
	signals_catch();
	for (;;) {
		const struct lane *slowest = NULL;
		double longest = 0;
		for (size_t i = 0; i < lanes.len; i++) {
			double waited = lanes.at[i]->running ? watch(lanes.at[i]) : 0;
			slowest = waited > longest ? lanes.at[i] : slowest;
			longest = waited > longest ? waited : longest;
		}
		if (slowest && slowest->running &&
		    slowest->serial == slowest->process.current_call->serial) {
			progress_show(slowest->process.current_call,
				      slowest->running->task->subject, longest);
		}
		bool busy = false;
		FOR_EACH (lane, lanes) {
			dispatch(lane);
			bool idle = !lane->running && !next_job(lane);
			if (idle && lane->released) {
				dismiss(lane, false);
			}
			busy = busy || !idle;
		}
		if (!busy) {
			break;
		}
		wait_for_news();
	}
	progress_clear();
}

void pool_close(void)
{
	progress_clear();
	FOR_EACH (lane, lanes) {
		lane->running = NULL;
		dismiss(lane, false);
	}
	for (double end = clock_ms() + REAP_LIMIT_MS; dying_count && clock_ms() < end;) {
		poll(&(struct pollfd){signals_fd(), POLLIN, 0}, 1, TICK_MS);
		int fatal_signal = signals_take();
		reap();
		if (fatal_signal) {
			signals_die(fatal_signal);
		}
	}
	signals_restore();
}
