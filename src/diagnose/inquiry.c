/* The trunk of the decision tree: which walks there are, and which branches each takes. */
#include "diagnose/inquiry.h"

#include <stdint.h>

#include "report/knowledge.h"

#define MAX_QUOTED 300

bool ask(struct walk *walk, const char *question, bool answer, const char *evidence)
{
	struct line *line = RECORD_NEW(line);
	*line = (struct line){2, MARK_NONE, question,
			      text_append(answer ? "yes" : "no", ": ", evidence)};
	PUSH(walk->questions, line);
	return answer;
}

struct cause *cause_new(enum finding_kind kind, enum api_id api, const char *subject,
			const char *summary)
{
	struct cause *cause = NEW(struct cause);
	*cause = (struct cause){kind, api, RECORD_NEW(finding), 0};
	cause->finding->id = catalogue[kind].id;
	cause->finding->severity =
		catalogue[kind].trait == TRAIT_NOTE ? SEVERITY_NOTE : SEVERITY_WARNING;
	cause->finding->subject = subject;
	cause->finding->summary = summary;
	cause->finding->fix->text = catalogue[kind].advice;
	return cause;
}

struct cause *causes_find(struct cause_list causes, enum finding_kind kind, const char *subject)
{
	FOR_EACH (cause, causes) {
		if (cause->kind == kind && text_is(cause->finding->subject, subject)) {
			return cause;
		}
	}
	return NULL;
}

static struct cause *add_cause(struct inquiry *inquiry, enum finding_kind kind, enum api_id api,
			       const char *subject, const char *summary)
{
	struct cause *cause = causes_find(inquiry->causes, kind, subject);
	if (!cause) {
		cause = cause_new(kind, api, subject, summary);
		PUSH(inquiry->causes, cause);
	}
	return cause;
}

struct finding *remark(struct inquiry *inquiry, enum finding_kind kind, enum api_id api,
		       const char *subject, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	struct cause *cause = add_cause(inquiry, kind, api, subject, text_vformat(format, args));
	va_end(args);
	return cause->finding;
}

struct finding *conclude(struct walk *walk, enum finding_kind kind, const char *subject,
			 const char *format, ...)
{
	va_list args;
	va_start(args, format);
	size_t known = walk->inquiry->causes.len;
	struct cause *cause =
		add_cause(walk->inquiry, kind, walk->api, subject, text_vformat(format, args));
	va_end(args);
	bool is_another_gpu = false;
	FOR_EACH (other, walk->inquiry->walks) {
		is_another_gpu = is_another_gpu ||
				 (other->cause == cause && other->row && other->api == walk->api);
	}
	if (known == walk->inquiry->causes.len && walk->row && is_another_gpu) {
		add_evidence(cause->finding, "also on %s", row_label(walk->row));
	}
	cause->finding->blocks |= walk->blocks;
	walk->cause = walk->cause ? walk->cause : cause;
	return cause->finding;
}

void add_evidence(struct finding *finding, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	texts_add(&finding->evidence, text_vformat(format, args));
	va_end(args);
}

static const char *quote(const char *text)
{
	struct texts lines = {0};
	FOR_EACH (line, text_split(text, "\n")) {
		texts_add(&lines, text_trim(line));
	}
	return text_cut(texts_join(lines, " | "), MAX_QUOTED);
}

void add_step_evidence(struct finding *finding, const struct step *step)
{
	if (!step) {
		return;
	}
	const char *described = step_describe(step);
	FOR_EACH (known, finding->evidence) {
		/* The same failure on eight GPUs is quoted once. */
		if (text_ends(known, described)) {
			return;
		}
	}
	add_evidence(finding, "%s: %s", step->subject, described);
	if (*step->message && (step->code || step_is_fatal(step)) &&
	    !text_has(described, step->message)) {
		add_evidence(finding, "%s%s",
			     step_is_fatal(step) ? "" : "the driver says: ", quote(step->message));
	}
	if (*step->output) {
		add_evidence(finding, "the driver printed: %s", quote(step->output));
	}
}

struct finding *conclude_death(struct walk *walk, const char *driver, const struct step *step)
{
	enum finding_kind kind =
		step->status == STATUS_EXIT ? FINDING_DRIVER_EXIT : FINDING_DRIVER_CRASH;
	kind = step->status == STATUS_TIMEOUT ? FINDING_DRIVER_HANG : kind;
	const char *place = walk->row ? text_format(" on %s", row_label(walk->row)) : "";
	struct finding *finding =
		conclude(walk, kind, text_append(driver, " ", step->call), "%s%s: %s.",
			 text_or(driver, "The driver"), place, step_describe(step));
	add_step_evidence(finding, step);
	return finding;
}

const struct walk *inquiry_walk(const struct inquiry *inquiry, const struct row *row,
				enum api_id api)
{
	FOR_EACH (walk, inquiry->walks) {
		if (walk->row == row && walk->api == api) {
			return walk;
		}
	}
	return NULL;
}

const char *display_library(const struct result *result, const struct device *display)
{
	struct driver_list loaded = {0};
	int first = 0;
	FOR_EACH (driver, result->loaders[API_EGL]->drivers) {
		if (driver->library->has_entry) {
			PUSH(loaded, driver);
		}
	}
	FOR_EACH (driver, *display->library ? (struct driver_list){0} : loaded) {
		bool counted = driver->count >= 0 && driver->count <= INT16_MAX;
		if (loaded.len == 1 || (counted && display->index >= first &&
					display->index < first + driver->count)) {
			return driver->library->name;
		}
		first += counted ? driver->count : 0;
	}
	return display->library;
}

bool walk_may_use(const struct walk *walk, const char *library)
{
	const struct row *row = walk->row;
	return !row || row->gpu->software ||
	       library_may_serve(library, row->gpu->vendor_id, row->gpu->kernel_driver);
}

static struct walk *start_walk(struct inquiry *inquiry, const struct row *row, enum api_id api,
			       unsigned blocks)
{
	struct walk *walk = NEW(struct walk);
	*walk = (struct walk){
		.inquiry = inquiry, .row = row, .api = api, .blocks = blocks & inquiry->failed};
	PUSH(inquiry->walks, walk);
	return walk;
}

const struct device *walk_display(const struct walk *walk)
{
	FOR_EACH (display, walk->row && walk->api == API_EGL ? walk->row->answers[API_EGL]->displays
							     : (struct device_list){0}) {
		if (walk_may_use(walk, display_library(walk->inquiry->result, display))) {
			return display;
		}
	}
	return NULL;
}

const struct device *walk_processor(const struct walk *walk)
{
	const struct row *row =
		walk->row && walk->api == API_OPENCL ? walk->row->answers[API_OPENCL] : NULL;
	return row && row->processors.len ? row->processors.at[0] : NULL;
}

static void walk_side(struct walk *walk)
{
	const struct device *display = walk_display(walk);
	const struct device *processor = walk_processor(walk);
	bool has_device = display || processor;
	if (!has_device && branch_split(walk)) {
		return;
	}
	/* A fault in the nodes does not rule out one in the files, and neither needs a trial to be
	 * seen. */
	bool found = branch_nodes(walk);
	if (!has_device && branch_loader(walk)) {
		return;
	}
	found = branch_drivers(walk) || found;
	if (found) {
		return;
	}
	if (display) {
		branch_display(walk, display);
	} else if (processor) {
		branch_processor(walk, processor);
	} else {
		branch_no_device(walk);
	}
}

static bool row_fails(const struct row *row, enum api_id api)
{
	if (api == API_OPENCL) {
		return row->processors.len && !row_computes(row) &&
		       row->processors.at[0]->outcome->failure;
	}
	return row->displays.len && !row_renders(row, false) &&
	       display_failure(row->displays.at[0]);
}

static void walk_rows(struct inquiry *inquiry, enum api_id api)
{
	const struct machine *machine = inquiry->machine;
	unsigned caps = api == API_EGL ? CAPS_EGL : CAPS_CL;
	bool works = machine_side_works(machine, api);
	bool explained = works;
	FOR_EACH (walk, inquiry->walks) {
		explained = explained || walk->api == api;
	}
	if (loader_is_split(result_loader(inquiry->result, api))) {
		explained = branch_split(start_walk(inquiry, NULL, api, caps));
	}
	FOR_EACH (row, machine->counted) {
		if (!row_holds(machine, row, api == API_EGL ? CAP_GPU : CAP_COMPUTE)) {
			walk_side(start_walk(inquiry, row, api, caps));
			explained = true;
		}
	}
	FOR_EACH (row, machine->rows) {
		const struct node *node = row_main_node(machine, row);
		bool decides =
			!works && !machine->counted.len && row->standing != STANDING_LEFT_OUT;
		bool matters = row->gpu->software ||
			       (row->standing == STANDING_VIRTUAL && node && node->error);
		if (!row->counted && machine_includes(machine, row) && row_fails(row, api) &&
		    (decides || matters)) {
			walk_side(start_walk(inquiry, row, api, decides ? caps : 0));
			explained = explained || decides;
		}
	}
	if (!explained) {
		walk_side(start_walk(inquiry, NULL, api, caps));
	}
}

static void check_hidden(struct inquiry *inquiry)
{
	FOR_EACH (row, inquiry->machine->rows) {
		bool decides = row->counted ||
			       (!inquiry->machine->counted.len && !inquiry->machine->selected);
		if (row->standing == STANDING_HIDDEN && decides) {
			struct finding *finding = conclude(
				start_walk(inquiry, row, API_OPENCL, CAPS_CL), FINDING_GPU_HIDDEN,
				row->hidden_by,
				"%s='%s' hides %s from OpenCL, which can then run only on the CPU.",
				row->hidden_by,
				variables_text(inquiry->host->variables, row->hidden_by),
				row_label(row));
			add_evidence(finding, "EGL does not obey that variable");
		}
	}
}

static void check_request(struct inquiry *inquiry)
{
	const struct machine *machine = inquiry->machine;
	const struct request *request = machine->request;
	if (*request->device && !machine->selected) {
		remark(inquiry, FINDING_DEVICE_NOT_FOUND, API_EGL, request->device,
		       "No device matches %s.", request->device)
			->blocks = inquiry->failed;
		return;
	}
	unsigned unexplained = inquiry->failed;
	FOR_EACH (cause, inquiry->causes) {
		unexplained &= ~cause->finding->blocks;
	}
	for (enum capability cap = 0; cap < CAP_COUNT; cap++) {
		int count = machine_count(machine, cap);
		bool too_few = (size_t)request->min_gpus > machine->counted.len ||
			       (unexplained & CAP(cap));
		if ((inquiry->failed & CAP(cap)) && count < request->min_gpus && too_few) {
			remark(inquiry, FINDING_TOO_FEW_GPUS, API_EGL, "--min-gpus",
			       "%d GPUs are required, and %d pass of %zu given.", request->min_gpus,
			       count, machine->counted.len)
				->blocks |= CAP(cap);
		}
	}
}

static void walk_sharing(struct inquiry *inquiry)
{
	const struct machine *machine = inquiry->machine;
	FOR_EACH (row, machine->counted) {
		if (!row_holds(machine, row, CAP_INTEROP)) {
			bool has_route = row_holds(machine, row, CAP_ZERO_COPY);
			branch_sharing(start_walk(inquiry, row, API_SHARING,
						  has_route ? CAP(CAP_INTEROP) : CAPS_SHARING));
		}
	}
	if (!machine->counted.len && (inquiry->failed & CAP(CAP_INTEROP))) {
		branch_sharing(start_walk(inquiry, NULL, API_SHARING, CAPS_SHARING));
	}
}

struct inquiry *inquiry_run(const struct result *result, const struct request *request)
{
	struct inquiry *inquiry = NEW(struct inquiry);
	const struct machine *machine = machine_join(result, request);
	*inquiry = (struct inquiry){.machine = machine, .result = result, .host = result->host};
	inquiry->failed = verdicts_with(machine_verdicts(machine), STATUS_FAIL);
	unsigned wanted = request_wanted(request);
	if (wanted & CAPS_EGL) {
		walk_rows(inquiry, API_EGL);
	}
	if (wanted & CAPS_CL) {
		check_hidden(inquiry);
		walk_rows(inquiry, API_OPENCL);
	}
	if (!machine->counted.len && ((inquiry->failed & CAP(CAP_GPU)) || !(wanted & CAPS_EGL))) {
		branch_no_gpu(start_walk(inquiry, NULL, API_EGL, CAP(CAP_GPU)));
	}
	if (wanted & CAPS_SHARING) {
		walk_sharing(inquiry);
	}
	check_request(inquiry);
	check_warnings(inquiry);
	return inquiry;
}
