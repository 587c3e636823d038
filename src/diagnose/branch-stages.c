/* The device is listed and its files are in order: at which stage does it fail, and how? */
#include "diagnose/inquiry.h"

static const char *place(const struct walk *walk)
{
	return walk->row ? row_label(walk->row) : "the default display";
}

/* Asks one question for each stage that the device reached. */
static void ask_stages(struct walk *walk, const struct step *failure)
{
	static const char *const questions[] = {
		[STAGE_EGL_DISPLAY] = "display initialises?",
		[STAGE_EGL_CONFIG] = "a config matches?",
		[STAGE_EGL_CONTEXT] = "a context becomes current?",
		[STAGE_GL_RENDER] = "pixels come back right?",
	};
	for (enum stage stage = STAGE_EGL_DISPLAY;
	     stage <= failure->stage && stage < COUNT(questions); stage++) {
		ask(walk, questions[stage], stage < failure->stage,
		    stage < failure->stage ? "" : step_describe(failure));
	}
}

static void conclude_step(struct walk *walk, enum finding_kind kind, const struct step *failure)
{
	const char *described = step_describe(failure);
	struct finding *finding =
		conclude(walk, kind, text_append(failure->call, " ", failure->error),
			 "On %s, %s: %s.", place(walk), catalogue[kind].title, described);
	add_step_evidence(finding, failure);
}

static void add_step_to_cause(const struct walk *walk, const struct step *failure)
{
	add_step_evidence(walk->cause->finding, failure);
}

void branch_display(struct walk *walk, const struct device *display)
{
	const struct inquiry *inquiry = walk->inquiry;
	const struct step *failure = display_failure(display);
	const struct context *drawn = display_drawn(display);
	if (!failure && drawn) {
		ask(walk, "renders on the GPU?", false, drawn->renderer);
		if (!branch_companions(walk)) {
			conclude(walk, FINDING_SOFTWARE_FALLBACK, display_label(display),
				 "%s renders in SOFTWARE, on %s.", place(walk), drawn->renderer);
		}
	}
	if (!failure) {
		return;
	}
	ask_stages(walk, failure);
	if (step_is_fatal(failure)) {
		conclude_death(walk, display_library(inquiry->result, display), failure);
	} else if (text_is(failure->call, "compare")) {
		conclude_step(walk, FINDING_WRONG_PIXELS, failure);
	} else if (inquiry->machine->request->gl_version &&
		   text_is(failure->call, "eglCreateContext") && !failure->code) {
		conclude_step(walk, FINDING_GL_VERSION_TOO_LOW, failure);
	} else if (branch_companions(walk) ||
		   (text_matches(failure->error, "*ALLOC* *OUT_OF_*") && branch_limit(walk))) {
		add_step_to_cause(walk, failure);
	} else if (host_is(inquiry->host, "mig") && walk->row &&
		   walk->row->gpu->vendor_id == VENDOR_NVIDIA) {
		ask(walk, "MIG mode?", true, "");
		conclude(walk, FINDING_MIG_NO_GRAPHICS, "MIG",
			 "%s is in MIG mode, which is probably why it offers no graphics.",
			 place(walk));
		add_step_to_cause(walk, failure);
	} else if (failure->stage <= STAGE_EGL_DISPLAY) {
		conclude_step(walk, FINDING_EGL_DISPLAY_FAILED, failure);
	} else if (failure->stage == STAGE_EGL_CONFIG) {
		conclude_step(walk, FINDING_EGL_NO_CONFIG, failure);
	} else {
		conclude_step(walk,
			      failure->stage == STAGE_EGL_CONTEXT ? FINDING_EGL_CONTEXT_FAILED
								  : FINDING_GL_DRAW_FAILED,
			      failure);
	}
}

void branch_processor(struct walk *walk, const struct device *processor)
{
	const struct step *failure = processor->outcome->failure;
	const struct platform *platform =
		result_platform(walk->inquiry->result, processor->platform);
	if (!failure) {
		return;
	}
	const char *described = step_describe(failure);
	bool no_context = failure->stage < STAGE_CL_COMPUTE ||
			  text_matches(failure->call, "clCreateContext clCreateCommandQueue");
	bool no_build = text_matches(failure->call, "*Program* clCreateKernel");
	if (ask(walk, "a plain context works?", !no_context, no_context ? described : "") &&
	    ask(walk, "a kernel builds?", !no_build, no_build ? described : "")) {
		ask(walk, "its results are right?", false, described);
	}
	if (step_is_fatal(failure)) {
		conclude_death(walk, platform_driver(platform), failure);
	} else if (text_is(failure->call, "compare")) {
		conclude_step(walk, FINDING_WRONG_RESULTS, failure);
	} else if (branch_companions(walk) ||
		   (text_matches(failure->error, "*ALLOC* *OUT_OF_*") && branch_limit(walk))) {
		add_step_to_cause(walk, failure);
	} else if (no_context) {
		conclude_step(walk, FINDING_CL_CONTEXT_FAILED, failure);
	} else {
		conclude_step(walk, no_build ? FINDING_CL_BUILD_FAILED : FINDING_CL_KERNEL_FAILED,
			      failure);
	}
}
