/* Seeded mutations through the fuzz targets, which abort where a promise is broken. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "../fuzz/parsers.h"
#include "report/record.h"
#include "util/file.h"

static size_t pick(size_t limit)
{
	static uint64_t state = 1;
	state = state * 6364136223846793005ULL + 1442695040888963407ULL;
	return limit ? (size_t)(state >> 33) % limit : 0;
}

static void mutated_bytes_break_no_parser(void **state)
{
	(void)state;
	struct texts seeds = text_split(file_text("tests/fuzz/seeds"), "\n");
	assert_true(seeds.len > 0);
	for (int round = 0; round < 50000; round++) {
		uint8_t input[256];
		size_t size = strlen(
			strncpy((char *)input, seeds.at[pick(seeds.len)], sizeof(input) - 1));
		for (size_t changes = pick(4); changes > 0; changes--) {
			input[1 + pick(size - 1)] = (uint8_t)pick(256);
		}
		LLVMFuzzerTestOneInput(input, pick(4) ? size : pick(size));
	}
}

/* Drops or replaces about one value in `rarity`, keeping its type, so that the report still parses.
 */
static void mutate(json_t *node, size_t rarity)
{
	const char *key = NULL;
	json_t *value = NULL;
	void *next = NULL;
	json_object_foreach_safe(node, next, key, value)
	{
		if (pick(rarity) != 0) {
			mutate(value, rarity);
		} else if (json_is_integer(value) || json_is_null(value)) {
			json_object_set_new(node, key,
					    json_integer((json_int_t[]){-1, 0, 1, 2, 13, INT32_MAX,
									INT32_MIN}[pick(7)]));
		} else if (json_is_boolean(value)) {
			json_object_set_new(node, key, json_boolean(json_is_false(value)));
		} else if (text_is(key, "status")) {
			json_string_set(value, status_names[pick(STATUS_TIMEOUT + 1)]);
		} else {
			json_object_del(node, key);
		}
	}
	for (size_t i = 0; i < json_array_size(node); i++) {
		mutate(json_array_get(node, i), rarity);
	}
}

static void any_facts_can_be_diagnosed_and_written(void **state)
{
	(void)state;
	struct texts paths = file_glob("tests/fixtures/*/*.json");
	assert_true(paths.len > 0);
	for (int round = 0; round < 2000; round++) {
		static char input[1 << 20] = "r";
		json_t *report = json_load_file(paths.at[pick(paths.len)], 0, NULL);
		mutate(report, 10 + pick(100));
		size_t size = json_dumpb(report, input + 1, sizeof(input) - 1, 0);
		json_decref(report);
		assert_in_range(size, 1, sizeof(input) - 1);
		LLVMFuzzerTestOneInput((const uint8_t *)input, size + 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(mutated_bytes_break_no_parser),
		cmocka_unit_test(any_facts_can_be_diagnosed_and_written),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
