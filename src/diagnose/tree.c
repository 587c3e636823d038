#include "diagnose/tree.h"

struct drawing {
	const struct inquiry *inquiry;
	const struct machine *machine;
	unsigned wanted;
	struct line_list lines;
	struct LIST_OF(const struct walk) shown;
};

static void add(struct drawing *drawing, int depth, enum mark mark, const char *label,
		const char *text)
{
	struct line *line = RECORD_NEW(line);
	*line = (struct line){depth, mark, label, text};
	PUSH(drawing->lines, line);
}

static void add_failure(struct drawing *drawing, const struct walk *walk, const char *label,
			const char *text)
{
	add(drawing, 1, MARK_FAIL, label, text);
	if (!walk) {
		return;
	}
	/* Eight GPUs with one fault get its questions once. */
	bool repeats = false;
	FOR_EACH (other, drawing->shown) {
		repeats = repeats || (other->cause == walk->cause && other->api == walk->api);
	}
	FOR_EACH (question, repeats ? (struct line_list){0} : walk->questions) {
		PUSH(drawing->lines, question);
	}
	if (walk->cause) {
		add(drawing, 2, MARK_NONE, "",
		    text_format("cause: %s", catalogue[walk->cause->kind].title));
	}
	PUSH(drawing->shown, walk);
}

static const char *describe_contexts(const struct device *display)
{
	const struct context *drawn = display_drawn(display);
	const char *apis = "";
	FOR_EACH (context, display->contexts) {
		int version = text_version(context->version);
		if (passed(context->outcome)) {
			apis = text_append(apis, ", ",
					   text_format("OpenGL%s %d.%d",
						       context->flavor == FLAVOR_GLES ? " ES" : "",
						       version / 10, version % 10));
		}
	}
	return text_format("EGL %s display, config, %s %s", drawn->egl_version,
			   drawn->pbuffer ? "pbuffer" : "surfaceless", apis);
}

static void add_render(struct drawing *drawing, const struct row *row)
{
	const struct walk *walk = inquiry_walk(drawing->inquiry, row, API_EGL);
	const struct device *display =
		row_renders(row, true) ? row_renders(row, true) : row_renders(row, false);
	if (display) {
		bool software = display_is_software(display);
		add(drawing, 1, MARK_PASS, "context", describe_contexts(display));
		add(drawing, 1, software ? MARK_WARN : MARK_PASS, "render",
		    software ? "pixels read back right, but in SOFTWARE, on the CPU"
			     : "pixels read back right");
		if (walk) {
			add_failure(drawing, walk, "gpu", "the GPU does not render");
		}
		return;
	}
	const struct step *failure =
		row->displays.len ? display_failure(row->displays.at[0]) : NULL;
	if (walk) {
		add_failure(drawing, walk, "render",
			    failure ? step_describe(failure) : "EGL offers no device for it");
	} else if (failure) {
		add(drawing, 1, MARK_SKIP, "render", step_describe(failure));
	}
}

static void add_compute(struct drawing *drawing, const struct row *row)
{
	const struct walk *walk = inquiry_walk(drawing->inquiry, row, API_OPENCL);
	const struct device *processor = row_computes(row);
	const struct step *failure =
		row->processors.len ? row->processors.at[0]->outcome->failure : NULL;
	if (processor) {
		const struct platform *platform =
			result_platform(drawing->machine->result, processor->platform);
		int version = text_version(processor->version);
		add(drawing, 1, MARK_PASS, "compute",
		    text_format("kernel ran on OpenCL %d.%d (%s)", version / 10, version % 10,
				platform ? platform->name : ""));
	} else if (walk) {
		add_failure(drawing, walk, "compute",
			    failure ? step_describe(failure) : "OpenCL offers no device for it");
	}
}

static void add_sharing(struct drawing *drawing, const struct row *row, const struct row *walked)
{
	const struct machine *machine = drawing->machine;
	const struct attempt *shared = row ? row_shares(machine, row, CAP_INTEROP) : NULL;
	const struct attempt *route = row ? row_shares(machine, row, CAP_ZERO_COPY) : NULL;
	const struct attempt *plain = telling_attempt(machine, walked);
	const struct step *failure = plain ? plain->outcome->failure : NULL;
	if (shared) {
		add(drawing, 1, MARK_PASS, "interop",
		    text_append(shared->images ? "buffer and texture shared both ways"
					       : "buffer shared both ways",
				", ", attempt_variant_label(shared)));
		return;
	}
	add_failure(drawing, inquiry_walk(drawing->inquiry, walked, API_SHARING), "interop",
		    failure ? text_replace(step_describe(failure), "clCreateContext",
					   "clCreateContext(CL_EGL_DISPLAY_KHR)")
			    : "there is no pair to try");
	if (route) {
		add(drawing, 1, MARK_PASS, "zero-copy", attempt_route_label(route));
	} else if (plain && (drawing->wanted & CAP(CAP_ZERO_COPY))) {
		add(drawing, 1, MARK_FAIL, "zero-copy", "no other route shares memory");
	}
}

static void add_heading(struct drawing *drawing, const struct row *row)
{
	const struct gpu *gpu = row->gpu;
	struct texts parts = {0};
	texts_add(&parts, texts_join(gpu->egl, " "));
	texts_add(&parts, gpu->cuda >= 0 ? text_format("cuda:%d", gpu->cuda) : "");
	texts_add(&parts, texts_join(gpu->opencl, " "));
	texts_add(&parts, gpu->software ? "software" : gpu->pci);
	texts_add(&parts,
		  *gpu->driver_version ? text_format("driver %s", gpu->driver_version) : "");
	texts_add(&parts, *gpu->remark ? text_format("(%s)", gpu->remark) : "");
	add(drawing, 0, MARK_NONE, gpu->name, texts_join(parts, "  "));
}

/* With no GPU, sharing is shown once: under the OpenCL device that shares, or that came closest. */
static const struct row *software_sharing_row(const struct machine *machine)
{
	const struct attempt *attempt = telling_attempt(machine, NULL);
	FOR_EACH (row, machine->rows) {
		attempt = row_shares(machine, row, CAP_INTEROP)
				  ? row_shares(machine, row, CAP_INTEROP)
				  : attempt;
	}
	return attempt ? machine_processor_row(machine,
					       result_processor(machine->result, attempt->platform,
								attempt->device))
		       : NULL;
}

static void add_row(struct drawing *drawing, const struct row *row, const struct row *sharing_row)
{
	size_t start = drawing->lines.len;
	add_heading(drawing, row);
	add_render(drawing, row);
	add_compute(drawing, row);
	if ((drawing->wanted & CAPS_SHARING) && (row->counted || row == sharing_row)) {
		add_sharing(drawing, row, row->counted ? row : NULL);
	}
	/* A device that was not probed is worth a line only if it is a GPU that someone may miss.
	 */
	if (drawing->lines.len == start + 1 &&
	    (row->gpu->software || row->standing == STANDING_VIRTUAL)) {
		drawing->lines.len = start;
	}
}

static void add_display(struct drawing *drawing, const struct device *display)
{
	const struct step *failure = display_failure(display);
	const struct context *drawn = display_drawn(display);
	const struct row *row = machine_landing(drawing->machine, display);
	bool software = display_is_software(display) || (row && row->gpu->software);
	const char *place = drawn ? drawn->renderer : "an unknown device";
	place = row && (!software || !drawn) ? row_label(row) : place;
	add(drawing, 1, failure || software ? MARK_WARN : MARK_PASS,
	    text_format("%s display", display_kind_names[display->kind]),
	    failure ? step_describe(failure)
		    : text_format("lands on %s%s", place, software ? ", in SOFTWARE" : ""));
}

static void add_machine(struct drawing *drawing, bool shows_sharing)
{
	const struct result *result = drawing->machine->result;
	size_t start = drawing->lines.len;
	add(drawing, 0, MARK_NONE, "This machine", "");
	FOR_EACH (walk, drawing->inquiry->walks) {
		const struct step *failure =
			walk->api == API_SHARING
				? NULL
				: result_loader(result, walk->api)->listing->failure;
		if (walk->row || walk->api == API_SHARING || !walk->cause || !walk->blocks) {
			continue;
		}
		if (walk->blocks == CAP(CAP_GPU)) {
			add_failure(drawing, walk, "gpu", "no GPU renders");
		} else {
			add_failure(
				drawing, walk, walk->api == API_EGL ? "render" : "compute",
				failure ? step_describe(failure)
					: text_format("%s offers no device", api_title(walk->api)));
		}
	}
	if (shows_sharing) {
		add_sharing(drawing, NULL, NULL);
	}
	FOR_EACH (display, result->devices[API_EGL]) {
		if (display->kind != DISPLAY_DEVICE && *result->loaders[API_EGL]->extensions) {
			add_display(drawing, display);
		}
	}
	FOR_EACH (platform, result->platforms) {
		if (platform->failure && drawing->machine->request->full) {
			add(drawing, 1, MARK_SKIP,
			    text_format("cl:%d %s", platform->index, platform->name),
			    step_is_fatal(platform->failure) ? step_describe(platform->failure)
							     : "has no device");
		}
	}
	drawing->lines.len = drawing->lines.len == start + 1 ? start : drawing->lines.len;
}

struct line_list tree_draw(const struct inquiry *inquiry)
{
	const struct machine *machine = inquiry->machine;
	struct drawing drawing = {
		.inquiry = inquiry, .machine = machine, .wanted = request_wanted(machine->request)};
	const struct row *sharing_row = machine->counted.len ? NULL : software_sharing_row(machine);
	for (int software = 0; software <= 1; software++) {
		FOR_EACH (row, machine->rows) {
			if (row->gpu->software == software && machine_includes(machine, row)) {
				add_row(&drawing, row, sharing_row);
			}
		}
	}
	add_machine(&drawing,
		    (drawing.wanted & CAPS_SHARING) && !machine->counted.len && !sharing_row);
	return drawing.lines;
}
