#include "diagnose/cures.h"

#include "diagnose/advice.h"
#include "util/escape.h"

struct wording {
	enum finding_kind kind;
	const char *summary; /* what the trial shows to be wrong */
	const char *fix;
};

static struct wording word_search(const struct remedy *remedy, const struct loader *loader)
{
	if (text_is(remedy->subject, "OCL_ICD_VENDORS")) {
		return (struct wording){
			FINDING_BAD_VARIABLE,
			text_format("OCL_ICD_VENDORS='%s' lacks the trailing slash that %s needs.",
				    remedy->detail, loader->library->path),
			"Add the slash."};
	}
	return (struct wording){
		FINDING_LOADER_SEARCH_PATH,
		text_format("The loader in use, %s, looks in %s, and so misses the drivers in %s.",
			    remedy->subject,
			    text_or(texts_join(loader->directories, ", "), "no directory"),
			    remedy->detail),
		"Point it at the system's directory."};
}

static bool lifts_override(const struct remedy *remedy, const struct result *result)
{
	return remedy->kind == REMEDY_UNSET_VARIABLE &&
	       text_is(remedy->subject, result_loader(result, remedy->api)->override);
}

static struct wording word(const struct remedy *remedy, const struct result *result)
{
	const char *subject = remedy->subject;
	const char *detail = remedy->detail;
	const char *flavor = remedy->api == API_SHARING ? "sharing" : api_title(remedy->api);
	switch (remedy->kind) {
	case REMEDY_REPAIR_MANIFEST:
		return (struct wording){FINDING_MANIFEST_INVALID,
					text_format("The loader drops %s.", subject),
					"Register the driver afresh, for yourself."};
	case REMEDY_EXCLUDE_DRIVER:
		return (struct wording){FINDING_DRIVERS_CLASH,
					text_format("%s works only without %s.", flavor, subject),
					"Register only the other drivers, for yourself."};
	case REMEDY_UNSET_VARIABLE:
		if (lifts_override(remedy, result)) {
			return (struct wording){
				FINDING_BAD_VARIABLE,
				text_format("%s='%s' hides the %s drivers that work.", subject,
					    detail, flavor),
				text_format("Unset %s.", subject)};
		}
		return (struct wording){FINDING_BAD_VARIABLE,
					text_format("%s='%s' breaks %s.", subject, detail, flavor),
					text_format("Unset %s.", subject)};
	case REMEDY_DROP_PATH_ENTRY:
		return (struct wording){
			FINDING_LIBRARY_SHADOWED,
			text_format("The entry %s of %s breaks %s.", detail, subject, flavor),
			text_format("Take %s out of %s.", detail, subject)};
	case REMEDY_ADD_DIRECTORY:
		return (struct wording){
			FINDING_DEPENDENCY_MISSING,
			text_format("%s is in %s, where the dynamic linker does not look.", subject,
				    detail),
			text_format("Put %s on the library path.", detail)};
	case REMEDY_PRELOAD:
		return (struct wording){FINDING_LIBRARY_TOO_OLD,
					text_format("%s is too old for the driver.", subject),
					text_format("Load %s in its place.", detail)};
	case REMEDY_REGISTER:
		return (struct wording){
			FINDING_DRIVER_UNREGISTERED,
			text_format("%s is installed, but is not registered with the %s loader.",
				    subject, flavor),
			"Register it for yourself."};
	case REMEDY_SEARCH_SYSTEM:
		return word_search(remedy, result_loader(result, remedy->api));
	case REMEDY_SET_VARIABLE:
		return (struct wording){
			FINDING_SETTING_NEEDED,
			text_is(subject, "POCL_CACHE_DIR")
				? "PoCL offers no device because it cannot create its cache; POCL_CACHE_DIR must be writable."
				: text_format("%s offers no usable device until %s is set right.",
					      detail, subject),
			text_format("Set %s.", subject)};
	case REMEDY_RAISE_LIMIT:
		return (struct wording){
			FINDING_ADDRESS_SPACE_LIMIT,
			text_format("The address space limit, ulimit -v %s, breaks %s.", detail,
				    flavor),
			"Raise it."};
	default:
		return (struct wording){FINDING_UNVERSIONED_LIBRARY_MISSING,
					"The driver needs libEGL.so, which is missing.",
					"Make the link, for yourself."};
	}
}

void fix_with_change(struct fix *fix, struct change *change, const char *text, bool verified)
{
	*fix = (struct fix){.text = text, .change = change, .verified = verified};
	FOR_EACH (file, change->files) {
		const char *path = escape_shell(file->path);
		texts_add(&fix->commands,
			  text_format("mkdir -p -m 700 %s %s",
				      escape_shell(path_directory(path_directory(file->path))),
				      escape_shell(path_directory(file->path))));
		PUSH(fix->commands,
		     *file->link ? text_format("ln -sf %s %s", escape_shell(file->link), path)
				 : writing_command(file->content, file->path));
	}
	FOR_EACH (command, change_commands(change)) {
		PUSH(fix->commands, command);
	}
}

static bool still_blocks(const struct inquiry *inquiry, const struct cause *cause)
{
	const struct cause *same =
		causes_find(inquiry->causes, cause->kind, cause->finding->subject);
	return same && same->finding->blocks;
}

static void add_setting_evidence(struct finding *finding, const struct remedy *remedy,
				 const struct result *result)
{
	const struct loader *loader = result_loader(result, remedy->api);
	if (remedy->kind == REMEDY_REGISTER && loader->kind == LOADER_OCL_ICD &&
	    variables_get(result->host->variables, "OCL_ICD_FILENAMES")) {
		add_evidence(finding,
			     "OCL_ICD_FILENAMES is set, but %s is ocl-icd, which ignores it",
			     loader->library->path);
	}
}

/* One kept trial: the result on either side of it, and where all of the trials lead. */
struct round {
	int number;
	struct inquiry *before;
	const struct inquiry *after;
	const struct inquiry *last;
	struct change *whole;
	size_t change_count;
};

static void give_fix(const struct round *round, struct cause *cause, const struct remedy *remedy,
		     const char *text)
{
	const struct machine *last = round->last->machine;
	struct fix *fix = cause->finding->fix;
	/* The way that needs root, and lasts, comes after the way that does not. */
	const char *lasting = remedy->kind == REMEDY_REGISTER
				      ? registration_command(remedy->api, remedy->subject)
				      : "";
	lasting =
		remedy->kind == REMEDY_REPAIR_MANIFEST ? texts_join(fix->commands, "; ") : lasting;
	unsigned own = remedy->api == API_EGL ? CAPS_EGL : CAPS_CL;
	bool verified =
		round->before->failed & ~round->last->failed & request_wanted(last->request) & own;
	/* What is required may fail for a reason of its own, as interop does with PoCL. */
	verified = verified ||
		   (remedy->api != API_SHARING && (request_wanted(last->request) & CAPS_SHARING) &&
		    machine_side_works(last, remedy->api));
	if (!verified) {
		text = text_append(text, " ", "That gets further, but another fault remains.");
	} else if (remedy->api == API_EGL &&
		   (round->before->failed & ~round->last->failed & CAP(CAP_RENDER)) &&
		   (round->last->failed & CAP(CAP_GPU))) {
		text = text_append(text, " ", "Rendering is then in SOFTWARE.");
	}
	text = text_append(text, " ",
			   round->change_count > 1
				   ? "These lines make all the changes that were needed together."
				   : "");
	fix_with_change(fix, round->whole, text, verified);
	texts_add(&fix->commands,
		  *lasting ? text_format("# or for good, as root: %s", escape_controls(lasting))
			   : "");
	cause->round = round->number;
}

/* Whether a cured finding says more than the change that cured it does. */
static bool stays_the_cause(const struct round *round, const struct cause *cause,
			    const struct remedy *remedy)
{
	/* A fault that is still there was the cause only if the change brought in another driver.
	 */
	if (causes_find(round->after->causes, cause->kind, cause->finding->subject) &&
	    remedy->kind != REMEDY_REGISTER && remedy->kind != REMEDY_SEARCH_SYSTEM) {
		return false;
	}
	bool is_of_a_device =
		cause->kind >= FINDING_EGL_DISPLAY_FAILED && cause->kind <= FINDING_WRONG_RESULTS;
	if (is_of_a_device && lifts_override(remedy, round->before->result)) {
		return true;
	}
	/* Without its trial, "unregistered" was only what the files suggested. */
	return catalogue[cause->kind].trait == TRAIT_CAUSE &&
	       cause->kind != FINDING_DRIVER_UNREGISTERED;
}

static void tell_remedy(struct story *story, const struct round *round, const struct remedy *remedy,
			struct cause_list cured)
{
	struct wording wording = word(remedy, round->before->result);
	struct cause *shown =
		cause_new(wording.kind, remedy->api, remedy->subject, wording.summary);
	struct cause *explained = NULL;
	unsigned symptoms_block = 0;
	FOR_EACH (cause, cured) {
		if (stays_the_cause(round, cause, remedy)) {
			if (cause->kind != wording.kind && remedy->kind != REMEDY_EXCLUDE_DRIVER) {
				cause->finding->summary =
					text_append(cause->finding->summary, " ", wording.summary);
			}
			give_fix(round, cause, remedy, wording.fix);
			PUSH(story->causes, cause);
			explained = explained ? explained : cause;
		} else {
			symptoms_block |= cause->finding->blocks;
		}
	}
	FOR_EACH (cause, cured) {
		shown->finding->blocks |= cause->finding->blocks;
		if (!explained && cause->kind != FINDING_DRIVER_UNREGISTERED &&
		    cause->kind != FINDING_DRIVER_NOT_INSTALLED && cause->kind != FINDING_NO_GPU) {
			add_evidence(shown->finding, "as it is: %s", cause->finding->summary);
		}
	}
	if (explained) {
		explained->finding->blocks |= symptoms_block;
		return;
	}
	shown->finding->blocks |=
		cured.len
			? 0
			: round->before->failed & (remedy->api == API_OPENCL ? CAPS_CL : CAPS_EGL);
	add_evidence(shown->finding, "with this change, a fresh process %s",
		     round->before->failed & ~round->after->failed
			     ? text_format("passes %s",
					   caps_join(round->before->failed & ~round->after->failed,
						     ", "))
			     : "gets further");
	add_setting_evidence(shown->finding, remedy, round->before->result);
	give_fix(round, shown, remedy, wording.fix);
	PUSH(story->causes, shown);
	/* The tree is that of the first result, where the same cause may have shown already. */
	FOR_EACH (walk, story->first->walks) {
		if (walk->cause &&
		    causes_find(cured, walk->cause->kind, walk->cause->finding->subject)) {
			if (walk->api == remedy->api) {
				ask(walk, "does one change help?", true, wording.fix);
			}
			walk->cause = shown;
		}
	}
}

struct story cures_tell(const struct history *history, const struct request *request)
{
	struct story story = {.first = inquiry_run(history->result, request)};
	const struct result *last = history_last_result(history);
	story.last = last == history->result ? story.first : inquiry_run(last, request);
	struct round round = {
		.before = story.first, .last = story.last, .whole = history_change(history)};
	FOR_EACH (trial, history->trials) {
		round.change_count += trial->result ? trial->remedies.len : 0;
	}
	FOR_EACH (trial, history->trials) {
		if (!trial->result) {
			continue;
		}
		struct inquiry *after =
			trial->result == last ? story.last : inquiry_run(trial->result, request);
		struct cause_list cured = {0};
		round.after = after;
		FOR_EACH (cause, round.before->causes) {
			if (cause->finding->blocks && !still_blocks(after, cause)) {
				PUSH(cured, cause);
			}
		}
		FOR_EACH (remedy, trial->remedies) {
			tell_remedy(&story, &round, remedy,
				    remedy == trial->remedies.at[0] ? cured
								    : (struct cause_list){0});
		}
		round.before = after;
		round.number++;
	}
	FOR_EACH (cause, story.last->causes) {
		const char *subject = cause->finding->subject;
		cause->round =
			causes_find(story.first->causes, cause->kind, subject) ? 0 : round.number;
		if (!causes_find(story.causes, cause->kind, subject)) {
			PUSH(story.causes, cause);
		}
	}
	return story;
}
