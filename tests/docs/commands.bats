# Every command that the README, the recipes and the man pages show is run.

load ../common
load commands

@test "the README's commands give the output that it shows, and its chart" {
	run_commands README.md "$BATS_TEST_TMPDIR"
	cmp "$BATS_TEST_TMPDIR/examples/freq.svg" "$ROOT/examples/freq.svg"
}

@test "the recipes give the output that they show, and every example is among them" {
	run_commands examples/README.md "$BATS_TEST_TMPDIR"
	for example in "$ROOT"/examples/*; do
		[ ! -x "$example" ] || assert grep -qF "[${example##*/}" "$ROOT/examples/README.md"
	done
}

@test "the crontab's jobs do their work, and are silent the second time" {
	mkdir ascend build textfile
	ln -s "$ROOT/examples" bin
	cp -R "$ROOT/examples/samples/ascend-log" ascend/log
	cp "$ROOT/examples/samples/old.sum" build/gcc.sum
	sed -n '/^...crontab$/,/^$/p' "$ROOT/examples/README.md" |
		sed -nE 's/\\%/%/g; s/^([0-9*][^ ]* +){5}//p' >jobs.sh
	env -i PATH="$PATH" sh jobs.sh >mail
	assert grep -q '^aivec ' mail
	cleanly env -i PATH="$PATH" sh -e jobs.sh
	assert_output ''
	assert grep -q '"bash_version":' nightly/history.ndjson
	assert grep -qx 'ascend_log_scan_success 1' textfile/ascend.prom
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

@test "the links in the docs lead to files" {
	for page in "$ROOT"/{,examples/,examples/samples/,lib/,tests/,tests/bench/}README.md; do
		while read -r link; do
			assert [ -e "${page%/*}/$link" ]
		done < <(grep -oP '\]\(\K[^):#]+(?=[)#])' "$page")
	done
}
