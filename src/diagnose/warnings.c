/* What passes here, but may fail in the user's program. */
#include "diagnose/advice.h"
#include "diagnose/inquiry.h"
#include "report/knowledge.h"

static void check_default_display(struct inquiry *inquiry)
{
	const struct machine *machine = inquiry->machine;
	const struct device *display = result_display(inquiry->result, DISPLAY_DEFAULT, -1);
	enum landing landing = machine_default_landing(machine);
	struct finding *finding = NULL;
	if (landing == LANDING_GOOD || !machine_side_works(machine, API_EGL)) {
		return;
	}
	const struct row *row = machine_landing(machine, display);
	if (landing == LANDING_FAILS) {
		finding = remark(inquiry, FINDING_DEFAULT_DISPLAY_FAILS, API_EGL,
				 "EGL_DEFAULT_DISPLAY",
				 "A program that opens EGL_DEFAULT_DISPLAY fails: %s.",
				 step_describe(display_failure(display)));
	} else if (landing == LANDING_SOFTWARE) {
		finding = remark(
			inquiry, FINDING_DEFAULT_DISPLAY_SOFTWARE, API_EGL, "EGL_DEFAULT_DISPLAY",
			"A program that opens EGL_DEFAULT_DISPLAY renders in SOFTWARE, although a GPU works.");
	} else {
		finding = remark(
			inquiry, FINDING_DEFAULT_DISPLAY_OTHER_GPU, API_EGL, "EGL_DEFAULT_DISPLAY",
			"A program that opens EGL_DEFAULT_DISPLAY renders on %s, which is not its GPU.",
			row_label(row));
	}
	FOR_EACH (name, text_split(DISPLAY_VARIABLES, " ")) {
		if (variables_get(inquiry->host->variables, name)) {
			add_evidence(finding, "%s='%s'", name,
				     variables_get(inquiry->host->variables, name));
		}
	}
}

static const struct row *first_cl_gpu(const struct machine *machine)
{
	FOR_EACH (processor, machine->result->devices[API_OPENCL]) {
		if (!processor_is_software(processor)) {
			return machine_processor_row(machine, processor);
		}
	}
	return NULL;
}

static void check_first_device(struct inquiry *inquiry)
{
	const struct machine *machine = inquiry->machine;
	const struct device *first = result_display(inquiry->result, DISPLAY_DEVICE, 0);
	const struct row *row = machine_display_row(machine, first);
	const struct row *cl = first_cl_gpu(machine);
	const struct device *better = cl && cl->counted ? row_renders(cl, true) : NULL;
	FOR_EACH (other, machine->counted.len ? machine->counted : machine->rows) {
		better = better ? better : row_renders(other, other->counted);
	}
	if (!row || !better || better == first || machine->selected ||
	    !machine_side_works(machine, API_EGL)) {
		return;
	}
	const char *problem = "";
	if (display_failure(first)) {
		problem = text_format("fails: %s", step_describe(display_failure(first)));
	} else if (machine->counted.len && !row->counted) {
		problem =
			row->gpu->software ? "is software" : text_format("is %s", row->gpu->remark);
	} else if (cl && row_relation(row, cl) == RELATION_DIFFERENT && row_renders(cl, true)) {
		problem = text_format("is not the GPU that OpenCL lists first, %s", cl->gpu->name);
	}
	if (*problem) {
		remark(inquiry, FINDING_FIRST_DEVICE_UNUSABLE, API_EGL, "egl:0", "egl:0, %s, %s.",
		       row->gpu->name, problem)
			->fix->text =
			text_format("Use %s, or match devices by UUID.", display_label(better));
	}
}

static void check_index_variable(struct inquiry *inquiry, const char *name, const char *value)
{
	const struct machine *machine = inquiry->machine;
	const struct row *row = machine_display_row(
		machine, result_display(inquiry->result, DISPLAY_DEVICE, text_number(value)));
	const struct row *expected = machine->selected;
	FOR_EACH (other, machine->rows) {
		expected = !expected && other->gpu->cuda == 0 ? other : expected;
	}
	struct finding *finding = NULL;
	if (!row) {
		finding = remark(inquiry, FINDING_EGL_INDEX_WRONG, API_EGL, name,
				 "%s='%s' is out of range: EGL has no such device.", name, value);
	} else if (expected && row != expected &&
		   row_relation(row, expected) == RELATION_DIFFERENT) {
		finding = remark(inquiry, FINDING_EGL_INDEX_WRONG, API_EGL, name,
				 "%s=%s is %s, but %s is %s.", name, value, row_label(row),
				 machine->selected ? "--device" : "CUDA's first GPU",
				 row_label(expected));
	} else {
		return;
	}
	const struct device *right = expected ? row_renders(expected, true) : NULL;
	FOR_EACH (other, expected ? (struct row_list){0} : machine->rows) {
		right = right || (machine->counted.len && !other->counted)
				? right
				: row_renders(other, other->counted);
	}
	if (right && right->index >= 0) {
		struct fix *fix = finding->fix;
		fix->text = text_format("Use %s, which renders.", display_label(right));
		fix->change->env =
			variables_with(fix->change->env, name, text_format("%d", right->index));
		fix->commands = change_commands(fix->change);
		fix->verified = true;
	}
}

static void check_numbering(struct inquiry *inquiry)
{
	FOR_EACH (name, text_split(EGL_INDEX_VARIABLES, " ")) {
		const char *value = variables_get(inquiry->host->variables, name);
		if (value && result_display(inquiry->result, DISPLAY_DEVICE, 0)) {
			check_index_variable(inquiry, name, value);
		}
	}
	FOR_EACH (row, inquiry->machine->counted) {
		const struct device *display = row_renders(row, true);
		if (display && row->gpu->cuda >= 0 && row->gpu->cuda != display->index) {
			add_evidence(remark(inquiry, FINDING_EGL_CUDA_ORDER, API_EGL, "EGL",
					    "A CUDA ordinal is not an EGL index here."),
				     "cuda:%d is %s", row->gpu->cuda, display_label(display));
		}
	}
}

static void check_contexts(struct inquiry *inquiry, const struct device *display)
{
	const struct context *drawn = display_drawn(display);
	FOR_EACH (context, drawn ? display->contexts : (struct context_list){0}) {
		const struct step *failure = context->outcome->failure;
		if (failure && display->kind == DISPLAY_DEVICE) {
			const char *flavor = context->flavor == FLAVOR_GL ? "OpenGL" : "OpenGL ES";
			add_step_evidence(remark(inquiry, FINDING_ONE_API_FAILS, API_EGL, flavor,
						 "%s fails on %s, although the other API works.",
						 flavor, display_label(display)),
					  failure);
		}
		if (*context->deaf_library) {
			add_evidence(
				remark(inquiry, FINDING_GL_DISPATCH_MISMATCH, API_EGL,
				       context->deaf_library,
				       "glGetString from %s returns NULL although a context is current.",
				       context->deaf_library),
				"libEGL is %s", inquiry->result->loaders[API_EGL]->library->path);
		}
	}
	if (drawn && drawn->window_configs == 0) {
		remark(inquiry, FINDING_CONFIG_NEEDS_PBUFFER, API_EGL, "eglChooseConfig",
		       "eglChooseConfig matches nothing on %s unless it asks for pbuffers.",
		       display_label(display));
	}
	if (drawn && display->query_failure) {
		struct walk walk = {.inquiry = inquiry,
				    .row = machine_display_row(inquiry->machine, display),
				    .api = API_EGL};
		conclude_death(&walk, display_library(inquiry->result, display),
			       display->query_failure);
	}
}

static void check_attempt(struct inquiry *inquiry, const struct attempt *attempt)
{
	const struct step *failure = attempt->outcome->failure;
	const struct platform *platform = result_platform(inquiry->result, attempt->platform);
	const struct row *row =
		machine_display_row(inquiry->machine, attempt_display(inquiry->result, attempt));
	if (!row || !platform) {
		return;
	}
	if (attempt->variant != VARIANT_PLAIN &&
	    row_shares(inquiry->machine, row, CAP_INTEROP) == attempt) {
		const struct attempt *plain = telling_attempt(inquiry->machine, row);
		struct finding *finding = remark(inquiry, FINDING_SHARING_NEEDS_VARIANT,
						 API_SHARING, platform->name, "%s shares only %s.",
						 platform->name, attempt_variant_label(attempt));
		add_step_evidence(finding, plain ? plain->outcome->failure : NULL);
		finding->fix->text = text_format("Create the OpenCL context %s.",
						 attempt_variant_label(attempt));
		finding->fix->verified = true;
	} else if (attempt->variant == VARIANT_LOCAL_SYMBOLS && failure) {
		add_step_evidence(remark(inquiry, FINDING_NEEDS_GLOBAL_SYMBOLS, API_SHARING,
					 platform->name,
					 "%s does not share when libEGL is opened with RTLD_LOCAL.",
					 platform->name),
				  failure);
	} else if (attempt->route == ROUTE_HOST_COPY && failure &&
		   (step_is_fatal(failure) || failure->stage < STAGE_CL_GL_MATCH)) {
		add_step_evidence(
			conclude_clash(&(struct walk){.inquiry = inquiry, .api = API_SHARING},
				       platform, failure),
			failure);
	} else if (attempt->route != ROUTE_GL_SHARING && step_is_fatal(failure)) {
		struct walk walk = {.inquiry = inquiry, .row = row, .api = API_SHARING};
		conclude_death(&walk, text_format("The %s route", route_names[attempt->route]),
			       failure);
	}
}

/* A driver that is dropped or dies matters little while the others work, but is never left unsaid.
 */
static void check_spare_drivers(struct inquiry *inquiry)
{
	for (enum api_id api = API_EGL; api <= API_OPENCL; api++) {
		FOR_EACH (driver, result_loader(inquiry->result, api)->drivers) {
			explain_dropped_driver(&(struct walk){.inquiry = inquiry, .api = api},
					       driver);
		}
	}
	FOR_EACH (platform, inquiry->result->platforms) {
		if (step_is_fatal(platform->failure)) {
			conclude_death(&(struct walk){.inquiry = inquiry, .api = API_OPENCL},
				       platform_driver(platform), platform->failure);
		}
	}
}

static void check_host(struct inquiry *inquiry)
{
	const struct host *host = inquiry->host;
	const struct library *unversioned = inquiry->result->loaders[API_EGL]->unversioned;
	if (unversioned && *unversioned->error && machine_side_works(inquiry->machine, API_EGL)) {
		advise_install(
			remark(inquiry, FINDING_UNVERSIONED_LIBRARY_MISSING, API_EGL, "libEGL.so",
			       "A program that opens libEGL.so, without the .1, will not find it.")
				->fix,
			host, PACKAGE_GLVND_DEVELOPMENT);
	}
	if (*host->stale_cdi) {
		remark(inquiry, FINDING_STALE_CDI, API_EGL, host->stale_cdi,
		       "%s does not name the running driver, %s.", host->stale_cdi,
		       host->nvidia_version);
	}
	FOR_EACH (node, host->nodes) {
		if (node->created) {
			remark(inquiry, FINDING_NODE_MISSING, API_OPENCL, node->path,
			       "%s did not exist until this run made the driver create it. After the next boot, programs may fail again.",
			       node->path);
		}
	}
}

void check_warnings(struct inquiry *inquiry)
{
	check_spare_drivers(inquiry);
	check_default_display(inquiry);
	check_first_device(inquiry);
	check_numbering(inquiry);
	FOR_EACH (display, inquiry->result->devices[API_EGL]) {
		check_contexts(inquiry, display);
	}
	FOR_EACH (attempt, inquiry->result->attempts) {
		check_attempt(inquiry, attempt);
	}
	check_host(inquiry);
}
