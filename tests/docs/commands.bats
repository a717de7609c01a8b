# Every command that the README, the recipes and the man pages show is run.

load ../common
load commands

@test "the README's commands give the output that it shows, and its chart" {
	run_commands README.md "$BATS_TEST_TMPDIR"
	cmp "$BATS_TEST_TMPDIR/examples/freq.svg" "$ROOT/examples/freq.svg"
}

@test "the examples of each man page run" {
	for page in "$ROOT"/man/*; do
		run_commands "man/${page##*/}" "$BATS_TEST_TMPDIR/${page##*/}"
	done
}

@test "every make command in the docs names real targets" {
	targets=$(grep -ohP '(^|`)make \K[a-z][a-z0-9 -]+' "$ROOT"/{,tests/}README.md | xargs -n 1)
	assert [ -n "$targets" ]
	for target in $targets; do
		assert grep -q "^$target:.*## " "$ROOT/Makefile"
	done
}
