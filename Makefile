# `make` builds the tools; `make help` lists the rest. CC, CFLAGS, CPPFLAGS and LDFLAGS are yours.

BUILD ?= build
BIN ?= bin
CFLAGS ?= -O2 -g -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
PKG_CONFIG ?= pkg-config
PREFIX ?= /usr/local
OUT ?= $(BUILD)
VERSION := $(shell sed -n 's/.*DIAGPIPE_VERSION "\(.*\)"/\1/p' lib/cli/version.h)

# These come before CFLAGS and LDFLAGS, which can undo each. None needs more than a baseline CPU.
HARDENING = -fPIE -fstack-protector-strong -fstack-clash-protection $(BRANCH_GUARD_$(MACHINE))
LINK_HARDENING := -pie -Wl,-z,relro,-z,now
BRANCH_GUARD_x86_64 := -fcf-protection
BRANCH_GUARD_aarch64 := -mbranch-protection=standard
MACHINE = $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))

MODULES := libpcre2-8 libtraceevent yajl zlib libzstd liblzma libarchive sqlite3 expat
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla -Wno-missing-field-initializers
# pkg-config is asked when a rule runs, since `make deps test` installs it on the way.
MODULE_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(MODULES) 2>/dev/null))
ALL_CPPFLAGS = -D_GNU_SOURCE -Ilib $(MODULE_CFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(if $(WERROR),-Werror) $(HARDENING) $(CFLAGS)
ALL_LDFLAGS = $(LINK_HARDENING) $(LDFLAGS)
# --as-needed keeps each library out of the tools that do not call it.
ALL_LDLIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(MODULES) 2>/dev/null) -ljq -lcsv -lm \
	$(LDLIBS)

LIBRARY := $(BUILD)/libdiagpipe.a
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard lib/*/*.c)))
NAMES := $(patsubst bin/%.c,%,$(wildcard bin/*.c))
TOOLS := $(addprefix $(BIN)/,$(NAMES))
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
	$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT) $(LIBRARY)
	$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

$(FUZZERS): %: %.o $(FUZZ_SUPPORT) $(LIBRARY)
	$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(ALL_LDFLAGS) -o $@ $^ $(ALL_LDLIBS)

RUN := BIN='$(abspath $(BIN))' BUILD='$(abspath $(BUILD))'

deps: ## install the packages that the build and the tests need
	scripts/deps install

unit-tests: $(UNIT_TESTS)

test: $(TOOLS) unit-tests ## run the tests; CORPUS=DIR adds the real files, ONLY=NAME narrows
	@$(RUN) tests/run $(ONLY)

demo: $(TOOLS) ## run the tools on the samples in examples/
	@PATH='$(abspath $(BIN))':"$$PATH" examples/demo

bench: $(TOOLS) ## time the tools beside their peers; ONLY=TOOL narrows
	@$(RUN) tests/bench/run $(ONLY)

test-aarch64: ## cross-build on Debian, and run the tests under qemu-user
	+@$(RUN) scripts/test-aarch64

test-jq: ## run the tests with the libjq that is installed under JQ_PREFIX
	@$(MAKE) test BUILD=$(BUILD)/jq BIN=$(BUILD)/jq/tools CPPFLAGS='-isystem $(JQ)/include' \
		LDFLAGS='-L$(JQ)/lib -Wl,-rpath,$(JQ)/lib'

JQ = $(abspath $(or $(JQ_PREFIX),$(error name the folder: make test-jq JQ_PREFIX=DIR)))

test-fresh: ## as root: try the README's commands and the .deb on a new Debian, by debootstrap
	@$(RUN) scripts/test-fresh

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

bindir := $(PREFIX)/bin
datadir := $(PREFIX)/share
mandir := $(datadir)/man
docdir := $(datadir)/doc/diagpipe
bashdir := $(datadir)/bash-completion/completions
zshdir := $(datadir)/zsh/site-functions

install: $(TOOLS) ## install under PREFIX (/usr/local), inside DESTDIR if it is set
	install -D -m 755 -t '$(DESTDIR)$(bindir)' $(TOOLS)
	install -D -m 644 -t '$(DESTDIR)$(mandir)/man1' man/*.1
	install -D -m 644 -t '$(DESTDIR)$(mandir)/man7' man/*.7
	install -D -m 644 completions/diagpipe.zsh '$(DESTDIR)$(zshdir)/_diagpipe'
	for name in $(NAMES); do \
		install -D -m 644 completions/diagpipe.bash '$(DESTDIR)$(bashdir)'/$$name || exit; \
	done
	install -D -m 644 -t '$(DESTDIR)$(docdir)' README.md CHANGELOG.md LICENSE
	cp -R examples '$(DESTDIR)$(docdir)'
	chmod -R u=rwX,go=rX '$(DESTDIR)$(docdir)'

uninstall: ## remove what install put there
	rm -f $(foreach name,$(NAMES),'$(DESTDIR)$(bindir)/$(name)' '$(DESTDIR)$(bashdir)/$(name)' \
		'$(DESTDIR)$(mandir)/man1/$(name).1')
	rm -f '$(DESTDIR)$(mandir)/man7/diagpipe.7' '$(DESTDIR)$(zshdir)/_diagpipe'
	rm -rf '$(DESTDIR)$(docdir)'

dist: ## pack the last commit as diagpipe-VERSION.tar.gz, in OUT (build)
	@mkdir -p '$(OUT)'
	git archive --prefix=diagpipe-$(VERSION)/ -o '$(OUT)/diagpipe-$(VERSION).tar.gz' HEAD

deb: $(TOOLS) ## make diagpipe_VERSION_ARCH.deb, in OUT
	@scripts/deps install deb
	rm -rf '$(OUT)/deb'
	$(MAKE) install DESTDIR='$(OUT)/deb/debian/diagpipe' PREFIX=/usr \
		zshdir=/usr/share/zsh/vendor-completions
	scripts/deb '$(OUT)/deb' $(VERSION) '$(OUT)'
	rm -rf '$(OUT)/deb'

clean: ## remove what was built
	rm -rf $(BUILD) $(TOOLS)

help: ## list these targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile | expand -t 15

.PHONY: all deps unit-tests test test-aarch64 test-jq test-fresh demo bench sanitize fuzz \
	run-fuzzers lint install uninstall dist deb clean help
.DELETE_ON_ERROR:

-include $(wildcard $(addprefix $(BUILD)/,bin/*.d lib/*/*.d tests/*/*.d))
