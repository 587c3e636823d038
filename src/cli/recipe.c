#include "cli/commands.h"

/* Made by scripts/embed-recipes from src/recipes: each route's name, its lines, and NULL. */
extern const char *const recipe_lines[];

int command_recipe(const struct options *options)
{
	const char *name = options->arguments[0];
	if (names_find(route_names, name) < 0) {
		fatal("unknown route '%s'; there are: %s", name, names_join(route_names, ", "));
	}
	for (const char *const *line = recipe_lines; *line; line++) {
		bool wanted = text_is(*line++, name);
		for (; *line; line++) {
			if (wanted) {
				puts(*line);
			}
		}
	}
	return 0;
}
