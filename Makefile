VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
DEPS := build/deps

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wundef -Wwrite-strings
# Lists of every type share one layout, and are reached through it by the record tables.
LANGUAGE := -std=c11 -fno-strict-aliasing -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 -DEGL_NO_X11 \
	-DVERSION='"$(VERSION)"' -Isrc -isystem $(DEPS)/usr/include -isystem $(DEPS)/usr/include/libdrm \
	-idirafter /usr/include/libdrm
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LIBS = $(LDFLAGS) -L$(DEPS)/lib -l:libjansson.a -Wl,--as-needed -ldl -pthread

SOURCES := $(filter-out src/recipes/%,$(wildcard src/*/*.c src/probe/routes/*.c))
RECIPES := $(wildcard src/recipes/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/recipes.o
LIBRARY := $(filter-out $(BUILD)/src/cli/main.o,$(OBJECTS))

$(BUILD)/egldoctor: $(OBJECTS)
	$(CC) $(CFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c Makefile | $(DEPS)/fetched
	@mkdir -p $(@D)
	$(COMPILE) -MMD -c -o $@ $<

$(BUILD)/recipes.o: scripts/embed-recipes $(wildcard src/recipes/*) | $(DEPS)/fetched
	@mkdir -p $(@D)
	scripts/embed-recipes $(RECIPES) | $(CC) $(CFLAGS) -x c -c -o $@ -

$(DEPS)/fetched:
	CC='$(CC)' scripts/fetch-deps $(DEPS)
	@touch $@

clean:
	rm -rf build

-include $(OBJECTS:.o=.d)
.PHONY: clean
.DELETE_ON_ERROR:
