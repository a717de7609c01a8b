# Loaded by every suite: `load ../common`. Each test starts in an empty folder of its own, with
# the tools on PATH. A suite that needs a setup of its own calls common_setup from it.
# shellcheck shell=bash disable=SC2034,SC2154 # the suites use these names, and bats sets those

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
FIXTURES=$ROOT/tests/fixtures
PATH=${BIN:-$ROOT/bin}:$PATH
unset COLUMNS NO_COLOR

common_setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

setup() {
	common_setup
}

need_corpus() {
	[ -n "${CORPUS:-}" ] || skip 'CORPUS is not set'
}

# For tests of memory use and of `ulimit -v`, which a sanitizer or an emulator would spoil.
need_plain_build() {
	[ -z "${SANITIZED:-}${EMULATOR:-}" ] || skip 'this build is sanitized or emulated'
}

# corpus PATH: prints the path of a corpus file, which is unpacked first if it is kept as PATH.zst.
corpus() {
	local copy=$BATS_SUITE_TMPDIR/corpus/$1

	if [ -e "$CORPUS/$1" ]; then
		echo "$CORPUS/$1"
		return
	fi
	mkdir -p "${copy%/*}"
	[ -e "$copy" ] || zstd -qdc "$CORPUS/$1.zst" >"$copy" || return
	echo "$copy"
}

# cleanly COMMAND...: runs it as `run` does, and asserts status 0 and nothing on stderr.
cleanly() {
	run --separate-stderr "$@"
	assert_equal "$stderr" ''
	assert_success
}

# trouble TEXT COMMAND...: runs it, and asserts status 2 and a message that holds TEXT.
trouble() {
	run --separate-stderr "${@:2}"
	assert_stderr_has "$1"
	assert_failure 2
}

assert_stderr_has() {
	[[ $stderr == *"$1"* ]] || fail "stderr lacks '$1': $stderr"
}

# eventually COMMAND...: waits up to 20 s for it to succeed. For live pipes; it asserts no speed.
eventually() {
	local tries
	for ((tries = 0; tries < 400; tries++)); do
		! "$@" || return 0
		sleep 0.05
	done
	fail "never came true: $*"
}
