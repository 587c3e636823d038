/* Why do GL and OpenCL not share? No rule here looks at a vendor's name. */
#include "diagnose/inquiry.h"

#define CL_INVALID_OPERATION (-59)
#define CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR (-1000)

/* A failed attempt, with everything else that was tried on the same two devices. */
struct sharing {
	const struct attempt *plain;
	const struct step *failure;
	const struct device *processor;
	const struct platform *platform;
	struct attempt_list others;
	bool listed;
};

const struct attempt *telling_attempt(const struct machine *machine, const struct row *row)
{
	const struct attempt *best = NULL;
	int best_weight = 0;
	FOR_EACH (attempt, row ? row_attempts(machine, row) : machine->result->attempts) {
		const struct device *processor =
			result_processor(machine->result, attempt->platform, attempt->device);
		const struct step *failure = attempt->outcome->failure;
		if (!processor || attempt->route != ROUTE_GL_SHARING ||
		    attempt->variant != VARIANT_PLAIN) {
			continue;
		}
		int weight = 1 + 400 * (attempt_relation(machine, attempt) != RELATION_DIFFERENT) +
			     200 * passed(processor->outcome) +
			     100 * text_has_word(processor->extensions, "cl_khr_gl_sharing") +
			     (int)(failure ? failure->stage : STAGE_COUNT);
		best = weight > best_weight ? attempt : best;
		best_weight = weight > best_weight ? weight : best_weight;
	}
	return best;
}

const char *attempt_route_label(const struct attempt *attempt)
{
	if (attempt->route != ROUTE_OPAQUE_FD) {
		return route_names[attempt->route];
	}
	return attempt->variant == VARIANT_VULKAN ? "opaque-fd, exported by Vulkan"
						  : "opaque-fd, exported by CUDA";
}

const char *attempt_variant_label(const struct attempt *attempt)
{
	switch (attempt->variant) {
	case VARIANT_OTHER_API:
		return attempt->flavor == FLAVOR_GLES ? "with an OpenGL ES context"
						      : "with a desktop OpenGL context";
	case VARIANT_CORE:
		return "with a core profile context";
	case VARIANT_PBUFFER:
		return "with a pbuffer surface current";
	case VARIANT_NO_CONFIG:
		return "with a context that has no config";
	case VARIANT_NOT_CURRENT:
		return "with the GL context not current during clCreateContext";
	default:
		return "";
	}
}

static const struct attempt *find(const struct sharing *sharing, enum route route,
				  enum variant variant)
{
	FOR_EACH (attempt, sharing->others) {
		if (attempt->route == route && attempt->variant == variant) {
			return attempt;
		}
	}
	return NULL;
}

static int control_code(const struct sharing *sharing, enum variant variant)
{
	const struct attempt *control = find(sharing, ROUTE_GL_SHARING, variant);
	const struct step *failure = control ? control->outcome->failure : NULL;
	return failure && failure->status == STATUS_FAIL ? failure->code : 0;
}

static const char *listing(const struct sharing *sharing)
{
	bool by_platform = sharing->platform &&
			   text_has_word(sharing->platform->extensions, "cl_khr_gl_sharing");
	if (sharing->listed) {
		return "the device lists cl_khr_gl_sharing";
	}
	return by_platform
		       ? "the platform lists cl_khr_gl_sharing, but the device, which decides, does not"
		       : "neither device nor platform lists cl_khr_gl_sharing";
}

static void offer_route(struct finding *finding, const struct sharing *sharing)
{
	FOR_EACH (attempt, sharing->others) {
		if (!passed(attempt->outcome) || attempt->route == ROUTE_GL_SHARING ||
		    finding->fix->verified) {
			continue;
		}
		if (attempt->route == ROUTE_GLX) {
			add_evidence(
				finding,
				"the same driver shares with a GLX context, so the fault is EGL's alone");
			continue;
		}
		finding->fix->verified = route_is_zero_copy(attempt->route);
		finding->fix->text =
			finding->fix->verified
				? text_format(
					  "Share memory by the route %s. This prints a complete program:",
					  attempt_route_label(attempt))
				: "No route shares memory here. Copying through the host works; this prints a program:";
		finding->fix->commands = (struct texts){0};
		PUSH(finding->fix->commands,
		     text_format("egldoctor recipe %s", route_names[attempt->route]));
	}
	if (!finding->fix->commands.len) {
		PUSH(finding->fix->commands, "egldoctor routes");
	}
}

/* Mesa's software drivers share through this node, and drop the extension without it. */
static void suspect_udmabuf(struct finding *finding, const struct sharing *sharing,
			    const struct host *host)
{
	const struct node *node = host_node(host, "/dev/udmabuf");
	if (node && node->error && !sharing->listed && name_is_software(sharing->processor->name)) {
		finding->fix->text = text_append(
			"/dev/udmabuf cannot be opened, which may be why: Mesa needs it to share in software.",
			" ", finding->fix->text);
	}
}

static const char *driver_name(const struct sharing *sharing)
{
	return sharing->platform ? text_or(sharing->platform->name, sharing->platform->library)
				 : sharing->processor->name;
}

static struct finding *conclude_no_sharing(struct walk *walk, const struct sharing *sharing,
					   const char *behaviour)
{
	return conclude(walk, FINDING_NO_GL_SHARING, driver_name(sharing),
			"%s has no GL sharing on %s%s.", driver_name(sharing),
			sharing->processor->name, behaviour);
}

static void ask_variants(struct walk *walk, const struct sharing *sharing)
{
	size_t tried = 0;
	size_t alike = 0;
	FOR_EACH (attempt, sharing->others) {
		const struct step *failure = attempt->outcome->failure;
		if (attempt->route == ROUTE_GL_SHARING && attempt != sharing->plain &&
		    !attempt_is_control(attempt) && failure) {
			tried++;
			alike += failure->code == sharing->failure->code;
		}
	}
	if (tried) {
		ask(walk, "config, API or surface?", false,
		    text_format("%s fail%s%s", text_plural(tried, "variant"), tried == 1 ? "s" : "",
				alike == tried ? " alike" : " too"));
	}
}

static struct finding *explain_refusal(struct walk *walk, const struct sharing *sharing)
{
	const int unusable = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
	int code = sharing->failure->code;
	const struct attempt *glx = find(sharing, ROUTE_GLX, VARIANT_PLAIN);
	bool glx_shares = glx && passed(glx->outcome);
	/* Only the sharing extension defines -1000, so a driver that gives it has the code for it.
	 */
	bool knows_gl = control_code(sharing, VARIANT_NO_DISPLAY) == unusable;
	/* One that tells a false EGL context from a true one does look at EGL contexts. */
	bool reads_egl =
		code == unusable || control_code(sharing, VARIANT_FALSE_CONTEXT) == unusable;
	bool has_sharing = sharing->listed || glx_shares || (knows_gl && !reads_egl);
	const char *why = glx_shares ? "it shares with GLX"
				     : "unlisted, but without the display it says -1000";
	ask_variants(walk, sharing);
	if (!ask(walk, "driver has GL sharing?", has_sharing,
		 has_sharing && !sharing->listed ? why : listing(sharing))) {
		return conclude_no_sharing(walk, sharing, "");
	}
	bool refuses = glx_shares ||
		       (!reads_egl && (code == CL_INVALID_OPERATION || !*sharing->failure->error));
	if (code == CL_INVALID_OPERATION) {
		ask(walk, "it looks at the EGL context?", reads_egl,
		    reads_egl ? "a false one gets -1000" : "a false one gets the same error");
	}
	if (!refuses) {
		return conclude(walk, FINDING_GL_CONTEXT_REJECTED, driver_name(sharing),
				"%s lists GL sharing, but cannot use this GL context: %s.",
				driver_name(sharing), step_code(sharing->failure));
	}
	struct finding *finding = conclude(
		walk, FINDING_EGL_CONTEXT_REFUSED, driver_name(sharing),
		"The OpenCL driver (%s) does not accept EGL contexts, although GL and OpenCL both work on this GPU.",
		driver_name(sharing));
	if (knows_gl) {
		add_evidence(
			finding,
			"without CL_EGL_DISPLAY_KHR it says -1000, an error that only GL sharing defines");
	}
	return finding;
}

struct finding *conclude_clash(struct walk *walk, const struct platform *platform,
			       const struct step *step)
{
	if (text_is(step->call, "dlopen") && !step_is_fatal(step) && branch_companions(walk)) {
		return walk->cause->finding;
	}
	const char *name = platform ? platform->name : "OpenCL";
	return conclude(walk, FINDING_DRIVERS_CLASH, name,
			"GL and %s each work alone, but in one process %s.", name,
			step_describe(step));
}

static struct finding *explain_failure(struct walk *walk, const struct sharing *sharing)
{
	const struct step *failure = sharing->failure;
	const char *library = platform_driver(sharing->platform);
	if (failure->stage < STAGE_CL_GL_MATCH) {
		ask(walk, "they load in one process?", false, step_describe(failure));
		return conclude_clash(walk, sharing->platform, failure);
	}
	if (failure->stage == STAGE_CL_GL_CONTEXT) {
		return step_is_fatal(failure) ? conclude_death(walk, library, failure)
					      : explain_refusal(walk, sharing);
	}
	ask(walk, "shared context made?", true, "clCreateContext succeeds");
	ask(walk, "data moves?", false, step_describe(failure));
	ask_variants(walk, sharing);
	bool got_objects = !text_matches(
		failure->call, "clCreateFromGL* clCreateCommandQueue clEnqueueAcquireGLObjects");
	if (!ask(walk, "driver lists GL sharing?", sharing->listed, listing(sharing)) &&
	    !got_objects && !sharing->plain->buffers) {
		return conclude_no_sharing(walk, sharing,
					   ": it accepts the context, and shares nothing");
	}
	if (step_is_fatal(failure)) {
		return conclude_death(walk, library, failure);
	}
	const char *object = sharing->plain->buffers ? "texture" : "buffer";
	if (text_is(failure->call, "compare")) {
		return conclude(
			walk, FINDING_SHARE_NO_DATA, driver_name(sharing),
			"%s makes the shared context, but a shared %s does not carry the data.",
			driver_name(sharing), object);
	}
	return conclude(walk, FINDING_SHARE_FAILED, driver_name(sharing),
			"%s makes the shared context, but cannot share a %s: %s.",
			driver_name(sharing), object, step_describe(failure));
}

/* If a side fails by itself, its cause is this walk's cause too. */
static bool inherit(struct walk *walk, enum api_id api, const char *evidence)
{
	const struct walk *source = NULL;
	FOR_EACH (other, walk->inquiry->walks) {
		bool bears = other->row == walk->row || !other->row || !walk->row;
		if (!source && other->api == api && other->cause && bears &&
		    (other->blocks & CAPS_SHARING)) {
			source = other;
		}
	}
	enum finding_kind kind = source ? source->cause->kind : FINDING_COUNT;
	if (kind == FINDING_GL_CL_DIFFERENT_GPUS || kind == FINDING_SOFTWARE_GL_HARDWARE_CL) {
		ask(walk,
		    kind == FINDING_GL_CL_DIFFERENT_GPUS ? "GL and CL on different GPUs?"
							 : "software GL, hardware CL?",
		    true, text_format("this GPU has no %s device", api_title(api)));
	} else if (source || api == API_OPENCL) {
		ask(walk, api == API_OPENCL ? "OpenCL broken here?" : "GL broken here?", source,
		    source ? source->cause->finding->id : evidence);
	}
	walk->cause = source ? source->cause : NULL;
	return source;
}

void branch_sharing(struct walk *walk)
{
	const struct machine *machine = walk->inquiry->machine;
	if (inherit(walk, API_EGL, "") ||
	    inherit(walk, API_OPENCL, "a plain context runs a kernel")) {
		return;
	}
	struct sharing sharing = {.plain = telling_attempt(machine, walk->row)};
	const struct attempt *plain = sharing.plain;
	const struct row *gl =
		plain ? machine_display_row(machine, attempt_display(machine->result, plain))
		      : NULL;
	if (!gl) {
		return;
	}
	sharing.failure = plain->outcome->failure;
	sharing.processor = result_processor(machine->result, plain->platform, plain->device);
	sharing.platform = result_platform(machine->result, plain->platform);
	sharing.listed = text_has_word(sharing.processor->extensions, "cl_khr_gl_sharing");
	FOR_EACH (attempt, machine->result->attempts) {
		if (attempts_share_pair(attempt, plain)) {
			PUSH(sharing.others, attempt);
		}
	}
	const struct row *cl = machine_processor_row(machine, sharing.processor);
	const char *question = "GL and CL on different GPUs?";
	enum relation relation = attempt_relation(machine, plain);
	struct finding *finding = NULL;
	if (ask(walk, question, relation == RELATION_DIFFERENT, row_relation_reason(gl, cl))) {
		finding = conclude(walk, FINDING_GL_CL_DIFFERENT_GPUS, "GPUs",
				   "GL runs on %s and OpenCL on %s.", row_label(gl), row_label(cl));
	} else if (!sharing.failure) {
		return;
	} else {
		bool unsure = relation == RELATION_UNKNOWN && !cl->gpu->software;
		if (unsure) {
			walk->questions.at[walk->questions.len - 1]->text =
				text_format("unknown: %s", row_relation_reason(gl, cl));
		}
		finding = explain_failure(walk, &sharing);
		if (unsure && machine_count(machine, CAP_GPU) > 1) {
			add_evidence(
				finding,
				"this is a guess: the devices cannot be matched, so they may be different GPUs");
		}
		if (sharing.failure->stage < STAGE_CL_GL_MATCH) {
			add_step_evidence(finding, sharing.failure);
			return;
		}
		offer_route(finding, &sharing);
		suspect_udmabuf(finding, &sharing, machine->result->host);
	}
	add_step_evidence(finding, sharing.failure);
	add_evidence(finding, "%s", listing(&sharing));
}
