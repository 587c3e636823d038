#include "report/result.h"

#include <string.h>

const struct node *host_node(const struct host *host, const char *path)
{
	FOR_EACH (node, host->nodes) {
		if (text_is(node->path, path)) {
			return node;
		}
	}
	return NULL;
}

bool host_is(const struct host *host, const char *setting)
{
	return text_has_word(host->settings, setting);
}

struct loader *result_loader(const struct result *result, enum api_id api)
{
	return result->loaders[api == API_EGL ? API_EGL : API_OPENCL];
}

struct device *result_display(const struct result *result, enum display_kind kind, int index)
{
	FOR_EACH (display, result->devices[API_EGL]) {
		if (display->kind == kind && display->index == index) {
			return display;
		}
	}
	return NULL;
}

struct platform *result_platform(const struct result *result, int index)
{
	FOR_EACH (platform, result->platforms) {
		if (platform->index == index) {
			return platform;
		}
	}
	return NULL;
}

struct device *result_processor(const struct result *result, int platform, int index)
{
	FOR_EACH (processor, result->devices[API_OPENCL]) {
		if (processor->platform == platform && processor->index == index) {
			return processor;
		}
	}
	return NULL;
}

struct device *attempt_display(const struct result *result, const struct attempt *attempt)
{
	FOR_EACH (display, result->devices[API_EGL]) {
		if (display->index == attempt->egl &&
		    (attempt->egl >= 0 || display_drawn(display))) {
			return display;
		}
	}
	return NULL;
}

const struct context *display_drawn(const struct device *display)
{
	FOR_EACH (context, display->contexts) {
		if (passed(context->outcome) && context->drew) {
			return context;
		}
	}
	return NULL;
}

const struct step *display_failure(const struct device *display)
{
	/* Of two APIs, the one that got further tells more. */
	const struct step *failure = NULL;
	FOR_EACH (context, display->contexts) {
		const struct step *step = context->outcome->failure;
		if (passed(context->outcome)) {
			return NULL;
		}
		if (step &&
		    (!failure || (step->stage > failure->stage && !step_is_fatal(failure)))) {
			failure = step;
		}
	}
	return display->query_failure ? display->query_failure : failure;
}

bool passed(const struct outcome *outcome)
{
	return outcome->status == STATUS_PASS;
}

bool step_is_fatal(const struct step *step)
{
	return step && status_is_fatal(step->status);
}

bool loader_is_split(const struct loader *loader)
{
	return step_is_fatal(loader->listing->failure);
}

bool name_is_software(const char *name)
{
	return text_matches(name, "*llvmpipe* *softpipe* *lavapipe* *swrast* *SwiftShader* SWR* "
				  "*Software?Rasterizer* *Basic?Render?Driver*");
}

bool display_is_software(const struct device *display)
{
	/* The renderer decides: Zink and D3D12 reach a GPU through Mesa's "software" device. */
	FOR_EACH (context, display->contexts) {
		if (*context->renderer) {
			return name_is_software(context->renderer);
		}
	}
	return text_has_word(display->extensions, "EGL_MESA_device_software");
}

bool processor_is_software(const struct device *processor)
{
	return !processor->gpu || name_is_software(processor->name);
}

bool attempts_share_pair(const struct attempt *a, const struct attempt *b)
{
	return a->egl == b->egl && a->platform == b->platform && a->device == b->device;
}

const char *platform_driver(const struct platform *platform)
{
	return platform ? text_or(platform->library, platform->name) : "";
}

bool attempt_is_control(const struct attempt *attempt)
{
	return attempt->variant == VARIANT_NO_DISPLAY ||
	       attempt->variant == VARIANT_FALSE_CONTEXT ||
	       attempt->variant == VARIANT_LOCAL_SYMBOLS;
}

const char *display_label(const struct device *display)
{
	return display->kind == DISPLAY_DEVICE
		       ? text_format("egl:%d", display->index)
		       : text_format("%s display", display_kind_names[display->kind]);
}

const char *processor_label(const struct device *processor)
{
	return text_format("cl:%d.%d", processor->platform, processor->index);
}

const char *step_code(const struct step *step)
{
	bool hexadecimal = text_starts(step->call, "egl") || text_starts(step->call, "gl");
	const char *number = hexadecimal ? text_format("0x%04X", (unsigned)step->code)
					 : text_format("%d", step->code);
	return *step->error ? text_format("%s (%s)", step->error, number)
			    : text_format("error %s", number);
}

const char *step_describe(const struct step *step)
{
	switch (step->status) {
	case STATUS_CRASH:
		return text_format("%s crashed (%s)", step->call,
				   text_or(step->error, step->message));
	case STATUS_EXIT:
		return text_format("%s ended the process (exit %d)", step->call, step->code);
	case STATUS_TIMEOUT:
		return text_format("%s did not return in time", step->call);
	case STATUS_SKIPPED:
		return text_format("blocked by %s", step->blocked_by);
	default:
		return step->code ? text_format("%s = %s", step->call, step_code(step))
				  : text_append(step->call, ": ",
						text_replace(step->message, "\n", "; "));
	}
}

const char *library_blamed(const struct library *library)
{
	/* glibc writes "FILE: reason", and for versions sometimes "REQUIRER: FILE: version...". */
	const char *error = library->error;
	const char *version = strstr(error, ": version `");
	const char *end = version ? version : strstr(error, ": ");
	if (!end) {
		return library->name;
	}
	const char *blamed = text_cut(error, (size_t)(end - error));
	const char *inner = strstr(blamed, ": ");
	return inner ? inner + 2 : blamed;
}

const char *nvidia_file_version(const char *path)
{
	const char *name = path_base(path);
	bool versioned = text_matches(
		name, "*nvidia*.so.[0-9][0-9][0-9]*.[0-9]* libcuda.so.[0-9][0-9][0-9]*.[0-9]*");
	return versioned ? strstr(name, ".so.") + strlen(".so.") : "";
}
