#include "report/report.h"

struct change *change_merge(const struct change *base, const struct change *more)
{
	struct change *merged = RECORD_NEW(change);
	merged->env = variables_merge(base->env, more->env);
	FOR_EACH (file, base->files) {
		PUSH(merged->files, file);
	}
	FOR_EACH (file, more->files) {
		PUSH(merged->files, file);
	}
	merged->address_space_kib = (more->address_space_kib < 0 ? base : more)->address_space_kib;
	return merged;
}

struct change *trial_change(const struct trial *trial)
{
	struct change *change = RECORD_NEW(change);
	FOR_EACH (remedy, trial->remedies) {
		change = change_merge(change, remedy->change);
	}
	return change;
}

struct result *history_last_result(const struct history *history)
{
	struct result *result = history->result;
	FOR_EACH (trial, history->trials) {
		result = trial->result ? trial->result : result;
	}
	return result;
}

struct change *history_change(const struct history *history)
{
	struct change *change = RECORD_NEW(change);
	FOR_EACH (trial, history->trials) {
		if (trial->result) {
			change = change_merge(change, trial_change(trial));
		}
	}
	return change;
}

struct texts change_commands(const struct change *change)
{
	struct texts commands = {0};
	if (change->address_space_kib == 0) {
		PUSH(commands, "ulimit -v unlimited");
	} else if (change->address_space_kib > 0) {
		PUSH(commands, text_format("ulimit -v %d", change->address_space_kib));
	}
	FOR_EACH (variable, change->env) {
		PUSH(commands, variable_command(variable));
	}
	return commands;
}

unsigned request_wanted(const struct request *request)
{
	return request->full ? CAPS_ALL : request->required;
}
