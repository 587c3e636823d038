#include "diagnose/catalogue.h"

const struct entry catalogue[FINDING_COUNT] = {
#define FINDING(constant, id, trait, title, meaning, advice) \
	{id, TRAIT_##trait, title, meaning, advice},
#include "diagnose/catalogue.def"
#undef FINDING
};
