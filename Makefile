# `make` builds the tools; `make help` lists the rest. CC, CFLAGS, CPPFLAGS and LDFLAGS are yours.

BUILD ?= build
BIN ?= bin
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

MODULES := libpcre2-8 libtraceevent yajl zlib libzstd liblzma libarchive sqlite3 expat
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla -Wno-missing-field-initializers
# pkg-config is asked when a rule runs, since `make deps test` installs it on the way.
MODULE_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(MODULES) 2>/dev/null))
ALL_CPPFLAGS = -D_GNU_SOURCE -Ilib $(MODULE_CFLAGS) $(CPPFLAGS)
ALL_CFLAGS := -std=c11 -pthread $(WARNINGS) $(if $(WERROR),-Werror) $(CFLAGS)
# --as-needed keeps each library out of the tools that do not call it.
ALL_LDLIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(MODULES) 2>/dev/null) -ljq -lcsv -lm \
	$(LDLIBS)

LIBRARY := $(BUILD)/libdiagpipe.a
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard lib/*/*.c)))
TOOLS := $(patsubst bin/%.c,$(BIN)/%,$(wildcard bin/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_fuzz.c,$(wildcard tests/fuzz/*.c)))

all: $(TOOLS) ## build the tools in bin/

$(BUILD)/deps-found: scripts/deps | $(filter deps,$(MAKECMDGOALS))
	@CC='$(CC)' CPPFLAGS='$(ALL_CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' scripts/deps check
	@mkdir -p $(@D) && touch $@

$(BUILD)/%.o: %.c | $(BUILD)/deps-found
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(LIBRARY_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

$(TOOLS): $(BIN)/%: $(BUILD)/bin/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT) $(LIBRARY)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

$(FUZZERS): %: %.o $(FUZZ_SUPPORT) $(LIBRARY)
	$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

RUN := BIN='$(abspath $(BIN))' BUILD='$(abspath $(BUILD))'

deps: ## install the packages that the build and the tests need
	scripts/deps install

test: $(TOOLS) $(UNIT_TESTS) ## run the tests; CORPUS=DIR adds the real files, ONLY=NAME narrows
	@$(RUN) tests/run $(ONLY)

demo: $(TOOLS) ## run the tools on the samples in examples/
	@PATH='$(abspath $(BIN))':"$$PATH" examples/demo

bench: $(TOOLS) ## time the tools beside their peers; ONLY=TOOL narrows
	@$(RUN) tests/bench/run $(ONLY)

SANITIZERS ?= address,undefined
comma := ,
SANITIZED := $(BUILD)/$(firstword $(subst $(comma), ,$(SANITIZERS)))

sanitize: ## run the tests under ASan and UBSan, or SANITIZERS=thread
	@SANITIZED=1 $(MAKE) test BUILD=$(SANITIZED) BIN=$(SANITIZED)/tools \
		CFLAGS='-O1 -g -fsanitize=$(SANITIZERS) -fno-sanitize-recover=all'

fuzz: ## run each libFuzzer target for FUZZ_SECONDS (300); ONLY=NAME narrows
	@$(MAKE) run-fuzzers CC=clang BUILD=$(BUILD)/fuzz \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

run-fuzzers: $(FUZZERS)
	@$(RUN) tests/fuzz/run $(ONLY)

lint: ## check format, includes, clang-tidy, shellcheck and man pages; ONLY=PATH narrows
	@CPPFLAGS='$(ALL_CPPFLAGS)' scripts/lint $(ONLY)

clean: ## remove what was built
	rm -rf $(BUILD) $(TOOLS)

help: ## list these targets
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 12

.PHONY: all deps test demo bench sanitize fuzz run-fuzzers lint clean help
.DELETE_ON_ERROR:

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
