#include "report/redact.h"

#include <ctype.h>
#include <string.h>

#include "report/identity.h"

#define UUID_LENGTH 36

struct secrets {
	const char *host;
	const char *short_host;
	const char *user;
	const char *home;
	struct texts uuids;
};

static const char *alias(struct secrets *secrets, const char *uuid)
{
	size_t i = 0;
	while (i < secrets->uuids.len &&
	       strncasecmp(secrets->uuids.at[i], uuid, strlen(uuid)) != 0) {
		i++;
	}
	if (i == secrets->uuids.len) {
		PUSH(secrets->uuids, uuid);
	}
	return text_format("%08zx-0000-0000-0000-000000000000", i + 1);
}

static bool is_word_at(const char *start, const char *at, const char *word)
{
	return *word && text_starts(at, word) && !isalnum((unsigned char)at[strlen(word)]) &&
	       (at == start || *word == '/' || !isalnum((unsigned char)at[-1]));
}

/* The length of the secret that starts at `at`, and what takes its place; or 0. */
static size_t match(struct secrets *secrets, const char *start, const char *at,
		    const char **replacement)
{
	size_t run = 0;
	while (run <= UUID_LENGTH &&
	       (isxdigit((unsigned char)at[run]) || (run && at[run] == '-'))) {
		run++;
	}
	/* CUDA_VISIBLE_DEVICES takes the start of a UUID too. */
	bool is_prefix = at - start >= 4 &&
			 (text_starts(at - 4, "GPU-") || text_starts(at - 4, "MIG-")) && run >= 4 &&
			 !isalnum((unsigned char)at[run]);
	if (run >= UUID_LENGTH && *uuid_parse(text_cut(at, UUID_LENGTH))) {
		*replacement = alias(secrets, text_cut(at, UUID_LENGTH));
		return UUID_LENGTH;
	}
	if (run >= 32 && *uuid_parse(text_cut(at, run))) {
		*replacement = alias(secrets, uuid_parse(text_cut(at, run)));
		return run;
	}
	if (is_prefix) {
		*replacement = text_cut(alias(secrets, text_cut(at, run)), 8);
		return run;
	}
	const char *const words[][2] = {
		{secrets->home, "/home/USER"},
		{secrets->host, "HOST"},
		{secrets->short_host, "HOST"},
		{secrets->user, "USER"},
	};
	for (size_t i = 0; i < COUNT(words); i++) {
		if (is_word_at(start, at, words[i][0])) {
			*replacement = words[i][1];
			return strlen(words[i][0]);
		}
	}
	return 0;
}

static const char *redact(const char *text, void *secrets)
{
	struct texts pieces = {0};
	const char *copied = text;
	for (const char *at = text; *at;) {
		const char *replacement = NULL;
		size_t length = match(secrets, text, at, &replacement);
		if (length) {
			PUSH(pieces, text_cut(copied, (size_t)(at - copied)));
			PUSH(pieces, replacement);
			copied = at + length;
		}
		at += length ? length : 1;
	}
	PUSH(pieces, copied);
	return pieces.len == 1 ? text : texts_join(pieces, "");
}

static void forget_user(struct history *history)
{
	history->result->host->user = "USER";
	FOR_EACH (trial, history->trials) {
		if (trial->result) {
			trial->result->host->user = "USER";
		}
	}
}

void report_redact(struct report *report)
{
	/* Records may be shared within a report. A copy has none, so each text is replaced once. */
	const char *error = NULL;
	json_t *json = record_to_json(report_type(), report, ENCODING_BYTES);
	*report = *(struct report *)record_from_json(report_type(), json, ENCODING_BYTES, &error);
	json_decref(json);

	const struct host *host = report->history->result->host;
	/* As a word, "root" tells nothing, and the advice needs it. */
	struct secrets secrets = {
		.host = host->name,
		.short_host = text_cut(host->name, strcspn(host->name, ".")),
		.user = text_is(host->user, "root") ? "" : host->user,
		.home = text_cut(host->home, strlen(host->home) - text_ends(host->home, "/")),
	};
	FOR_EACH (gpu, report->gpus) {
		texts_add(&secrets.uuids, gpu->uuid);
	}
	record_map_texts(report_type(), report, redact, &secrets);
	forget_user(report->history);
	if (report->conda) {
		forget_user(report->conda);
	}
}
