#include "cli/commands.h"

#include "util/fatal.h"

/* Made by scripts/embed-recipes from src/recipes. The last row is empty. */
extern const char *const recipe_table[][3];

enum column {
	COLUMN_ROUTE,
	COLUMN_VARIANT,
	COLUMN_TEXT,
};

int command_recipe(const struct options *options)
{
	const char *route = options->arguments[0];
	const char *variant = options->argument_count > 1 ? options->arguments[1] : "plain";
	if (names_find(route_names, route) < 0) {
		fatal("unknown route '%s'; there are: %s", route, names_join(route_names, ", "));
	}
	const char *known = "";
	for (size_t i = 0; recipe_table[i][COLUMN_ROUTE]; i++) {
		const char *const *row = recipe_table[i];
		if (!text_is(row[COLUMN_ROUTE], route)) {
			continue;
		}
		if (text_is(row[COLUMN_VARIANT], variant)) {
			fputs(row[COLUMN_TEXT], stdout);
			return 0;
		}
		known = text_append(known, ", ", row[COLUMN_VARIANT]);
	}
	fatal("unknown variant '%s' of %s; there are: %s", variant, route, known);
}
