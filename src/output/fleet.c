#include "output/fleet.h"

#include <stdlib.h>
#include <string.h>

#include "util/fatal.h"

/* More hosts of one group are named only with --verbose. */
#define MAX_NAMED 8

static const char *const verdict_names[] = {"unreadable", "fail", "pass"};

struct group {
	struct member **first;
	size_t count;
};

struct group_list LIST_OF(struct group);

struct member *member_new(const struct report *report, const char *source, const char *error)
{
	struct texts ids = {0};
	struct texts drivers = {0};
	struct texts software = {0};
	FOR_EACH (finding, report ? report->findings : (struct finding_list){0}) {
		texts_add(&ids, finding->severity == SEVERITY_NOTE ? "" : finding->id);
	}
	FOR_EACH (gpu, report ? report->gpus : (struct gpu_summary_list){0}) {
		texts_add(gpu->software ? &software : &drivers, gpu->driver_version);
	}
	const char *texts[] = {report ? text_or(report->history->result->host->name, source)
				      : source,
			       source, report ? texts_join(ids, " ") : error,
			       texts_join(drivers.len ? drivers : software, ", ")};
	size_t size = sizeof(struct member);
	for (size_t i = 0; i < COUNT(texts); i++) {
		size += strlen(texts[i]) + 1;
	}
	struct member *member = malloc(size);
	if (!member) {
		fatal("out of memory");
	}
	char *end = (char *)(member + 1);
	for (size_t i = 0; i < COUNT(texts); i++) {
		const char *text = texts[i];
		texts[i] = end;
		end = stpcpy(end, text) + 1;
	}
	*member = (struct member){VERDICT_UNREADABLE, texts[0], texts[1], texts[2], texts[3], NULL};
	if (report) {
		member->verdict = report->ok && report_passes(report) ? VERDICT_PASS : VERDICT_FAIL;
	}
	return member;
}

static int compare_kinds(const struct member *a, const struct member *b)
{
	int order = (int)a->verdict - (int)b->verdict;
	order = order ? order : strcmp(a->findings, b->findings);
	return order ? order : strcmp(a->driver, b->driver);
}

static int compare_members(const void *first, const void *second)
{
	const struct member *a = *(struct member *const *)first;
	const struct member *b = *(struct member *const *)second;
	int order = compare_kinds(a, b);
	order = order ? order : strverscmp(a->host, b->host);
	return order ? order : strverscmp(a->source, b->source);
}

/* The odd ones out come first. */
static int compare_groups(const void *first, const void *second)
{
	const struct group *a = *(struct group *const *)first;
	const struct group *b = *(struct group *const *)second;
	if (a->count == b->count || (*a->first)->verdict == VERDICT_UNREADABLE ||
	    (*b->first)->verdict == VERDICT_UNREADABLE) {
		return compare_kinds(*a->first, *b->first);
	}
	return a->count < b->count ? -1 : 1;
}

static struct group_list groups_of(struct member_list members)
{
	struct group_list groups = {0};
	if (!members.len) {
		return groups;
	}
	qsort((void *)members.at, members.len, sizeof(void *), compare_members);
	for (size_t i = 0; i < members.len; i++) {
		if (i == 0 || compare_kinds(members.at[i - 1], members.at[i]) != 0) {
			PUSH(groups, NEW(struct group));
			groups.at[groups.len - 1]->first = &members.at[i];
		}
		groups.at[groups.len - 1]->count++;
	}
	qsort((void *)groups.at, groups.len, sizeof(void *), compare_groups);
	return groups;
}

static void write_group(const struct sink *sink, const struct group *group)
{
	const struct member *first = *group->first;
	if (first->verdict == VERDICT_UNREADABLE) {
		for (size_t i = 0; i < group->count; i++) {
			fprintf(sink->file, "\n%s %s\n", sink_text(sink, TINT_BAD, "unreadable:"),
				sink_text(sink, TINT_NONE,
					  text_format("%s: %s", group->first[i]->source,
						      first->findings)));
		}
		return;
	}
	fprintf(sink->file, "\n%s  %s\n",
		sink_text(sink, first->verdict == VERDICT_PASS ? TINT_GOOD : TINT_BAD,
			  text_format("%s: %s", verdict_names[first->verdict],
				      text_plural(group->count, "host"))),
		sink_text(sink, TINT_NONE,
			  text_append(text_format("driver %s", text_or(first->driver, "unknown")),
				      "  ", first->findings)));
	size_t named = sink->verbose || group->count <= MAX_NAMED ? group->count : MAX_NAMED;
	for (size_t i = 0; i < named; i++) {
		sink_prose(sink, "  ",
			   text_format("%s  (%s)", group->first[i]->host, group->first[i]->source));
	}
	if (named < group->count) {
		fprintf(sink->file, "  and %zu more; --verbose names them\n", group->count - named);
	}
}

static json_t *group_json(const struct group *group)
{
	const struct member *first = *group->first;
	json_t *hosts = json_array();
	for (size_t i = 0; i < group->count; i++) {
		json_array_append_new(hosts, json_pack("{s:o,s:o}", "host",
						       json_text(group->first[i]->host), "source",
						       json_text(group->first[i]->source)));
	}
	bool unreadable = first->verdict == VERDICT_UNREADABLE;
	return json_pack("{s:s,s:I,s:o,s:o,s:o}", "verdict", verdict_names[first->verdict], "count",
			 (json_int_t)group->count, unreadable ? "error" : "findings",
			 unreadable ? json_text(first->findings)
				    : json_texts(text_split(first->findings, " ")),
			 "driver", json_text(first->driver), "hosts", hosts);
}

void write_fleet(const struct sink *sink, struct member_list members, bool as_json)
{
	int counts[COUNT(verdict_names)] = {0};
	FOR_EACH (member, members) {
		counts[member->verdict]++;
	}
	if (!as_json) {
		fprintf(sink->file, "%s: %d pass, %d fail, %d unreadable\n",
			text_plural(members.len, "report"), counts[VERDICT_PASS],
			counts[VERDICT_FAIL], counts[VERDICT_UNREADABLE]);
		FOR_EACH (group, groups_of(members)) {
			write_group(sink, group);
		}
		return;
	}
	json_t *groups = json_array();
	FOR_EACH (group, groups_of(members)) {
		json_array_append_new(groups, group_json(group));
	}
	sink_json(sink, json_pack("{s:i,s:b,s:i,s:i,s:i,s:o}", "schema", REPORT_SCHEMA, "ok",
				  !counts[VERDICT_FAIL] && !counts[VERDICT_UNREADABLE], "pass",
				  counts[VERDICT_PASS], "fail", counts[VERDICT_FAIL], "unreadable",
				  counts[VERDICT_UNREADABLE], "groups", groups));
}
