# What goes wrong around a run: disks, pipes, signals, limits, and files that change.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

SAMPLES=$ROOT/examples/samples
LINE='sh-1 [000] 1.5: tick: n=1'
# Each tool's main job. The last word is an input.
JOBS=(
	"tc-parse $SAMPLES/trace.txt"
	"tc-freqhist $SAMPLES/trace.txt"
	"plog-extract $SAMPLES/ascend-log"
	"ms-metrics $SAMPLES/profile-before"
	"regress-diff $SAMPLES/old.sum $SAMPLES/new.sum"
)

setup() {
	common_setup
	mkdir tmp out
	export TMPDIR=$PWD/tmp
	echo old >out/file
}

teardown() {
	[ -z "${pid:-}" ] || kill -KILL "$pid" 2>/dev/null || true
}

assert_untouched() {
	assert_equal "$(find out tmp -mindepth 1) $(<out/file)" 'out/file old'
}

lines_of_trace() {
	awk -v line="$LINE" -v count="$1" 'BEGIN { while (count--) print line }'
}

# limited OPTION VALUE COMMAND...: runs it under that ulimit.
limited() {
	(ulimit "$1" "$2" && exec timeout 60 "${@:3}")
}

to_full_disk() {
	"$@" >/dev/full
}

# has_open PATTERN: whether the process $pid has such a file open.
has_open() {
	find "/proc/$pid/fd" -lname "$1" 2>/dev/null | grep -q .
}

@test "a full disk is trouble, in every tool and format" {
	for job in "${JOBS[@]}"; do
		for format in ndjson csv table html; do
			# shellcheck disable=SC2086 # a list of words
			trouble 'stdout: cannot write: No space left' to_full_disk $job -f $format
		done
	done
}

@test "a write that fails under -o leaves the old file" {
	trouble 'out/file: cannot write' limited -f 8 tc-parse -o out/file "$SAMPLES/trace.txt"
	assert_untouched
}

@test "a missing file is trouble, and the others are still read" {
	trouble 'missing: cannot open' tc-parse -c n missing - <<<"$LINE"
	assert_output '{"n":1}'
	for job in "${JOBS[@]}"; do
		# shellcheck disable=SC2086 # a list of words
		trouble 'missing: ' ${job% *} missing -o out/file
	done
	assert_untouched
}

@test "-o may replace an earlier report in a folder that is read, but not an input there" {
	mkdir old new
	cp -R "$SAMPLES"/{ascend-log,profile-before} .
	cp "$SAMPLES/old.sum" old/gcc.sum
	cp "$SAMPLES/old.sum" new/gcc.sum
	for job in 'plog-extract ascend-log' 'ms-metrics -r ops profile-before' 'regress-diff old new'; do
		input=$(find "${job##* }" -type f -not -name '*.json' -print -quit)
		cp "$input" before
		read -ra words <<<"$job"
		trouble 'also the output' "${words[@]}" -o "$input"
		cmp "$input" before
		cleanly "${words[@]}" -o "${job##* }/report.html"
		cleanly "${words[@]}" -o "${job##* }/report.html"
	done
}

@test "a closed pipe ends an endless run, and one whose input is silent, by SIGPIPE and quietly" {
	cleanly timeout 60 bash -c "yes '$LINE' 2>&- | tc-parse -c n | head -n 1; echo \${PIPESTATUS[1]}"
	assert_output $'{"n":1}\n141'
	mkfifo silent
	exec {writer}<>silent
	echo "$LINE" >&"$writer"
	cleanly timeout 60 bash -c "trap '' PIPE; tc-parse -c n silent | head -n 1; echo \${PIPESTATUS[0]}"
	assert_output $'{"n":1}\n141'
}

@test "a line written to a live pipe comes out while the pipe is open" {
	mkfifo live
	for format in ndjson csv table; do
		tc-parse -f $format -c n live >"$format.out" 3>&- &
		pid=$!
		exec {writer}>live
		echo "${LINE}1" >&"$writer"
		eventually grep -q 11 "$format.out"
		printf '%s2\n%s' "$LINE" "${LINE}3" >&"$writer"
		eventually grep -q 12 "$format.out"
		refute grep -q 13 "$format.out"
		echo 4 >&"$writer"
		exec {writer}>&-
		wait "$pid"
		assert grep -q 134 "$format.out"
	done
}

@test "a signal during -o, or while a pipe is spooled, leaves the old file and no other" {
	mkfifo live
	for signal in INT TERM KILL; do
		for case in trace.txt:out trace.dat:tmp; do
			env --default-signal=INT tc-parse -o out/file live 3>&- &
			pid=$!
			exec {writer}>live
			cat "$SAMPLES/${case%:*}" >&"$writer"
			eventually has_open "$PWD/${case#*:}/*"
			kill -$signal "$pid"
			wait "$pid" || status=$?
			exec {writer}>&-
			assert_equal "$(kill -l "$status")" $signal
			assert_untouched
		done
	done
}

@test "a TMPDIR that cannot be written is named, and matters only to a pipe" {
	trouble "$PWD/none" env TMPDIR="$PWD/none" tc-parse <(cat "$SAMPLES/trace.dat")
	assert_stderr_has TMPDIR
	cleanly env TMPDIR="$PWD/none" tc-parse -r counts "$SAMPLES/trace.dat"
}

# meanwhile COMMAND...: runs it when tc-parse has begun on the file `trace`, and waits at a full pipe.
meanwhile() {
	set -o pipefail
	tc-parse -j 1 trace | { read -r && "$@" && wc -l; }
}

@test "a file that shrinks while it is read is trouble" {
	lines_of_trace 300000 >trace
	trouble 'shrank' meanwhile truncate -s 4000000 trace
	assert [ "$output" -gt 100000 ]
}

grow() {
	lines_of_trace 1000 >>trace
}

@test "a file that grows while it is read gives whole lines, at least those that it had" {
	lines_of_trace 300000 >trace
	cleanly meanwhile grow
	assert [ "$output" -ge 299999 ]
}

@test "a line past the limit is refused, in little memory, though it never ends" {
	need_plain_build
	for job in "${JOBS[@]}"; do
		find "${job##* }" -type f -not -name '*.json' -exec head -n 3 {} \; -quit >start
		# shellcheck disable=SC2086 # a list of words
		trouble '16 MiB' limited -v 400000 ${job% *} - < <(cat start && tr '\0' x </dev/zero 2>&-)
	done
	cleanly tc-parse --jq '.fields.n | length' < <(printf '%s' "$LINE" && head -c 16000000 /dev/zero | tr '\0' x)
	assert_output 16000001
}

nested_record() {
	printf '{"ts":1.5,"event":"a","fields":{"n":%s%s}}\n' "$(yes '[' | head -n "$1" | tr -d '\n')" \
		"$(yes ']' | head -n "$1" | tr -d '\n')"
}

@test "nesting past the limit is refused" {
	cleanly tc-parse < <(nested_record 200)
	trouble 256 tc-parse < <(nested_record 100000)
	# shellcheck disable=SC2016 # jq's variable
	trouble 256 tc-parse --jq 'reduce range(1000) as $i (0; [.])' <<<"$LINE"
}

@test "running out of memory is a message and status 2" {
	need_plain_build
	trouble 'out of memory' limited -v 150000 tc-parse -r counts -o out/file \
		< <(awk 'BEGIN { for (;;) printf "a-1 [000] 1.0: e%0200d: n=1\n", i++ }' 2>&-)
	assert_untouched
	trouble 'out of memory' limited -v 150000 tc-parse --jq '[range(1e9)]' <<<"$LINE"
}

@test "memory does not grow with a streamed input" {
	need_plain_build
	for format in ndjson csv table markdown; do
		lines_of_trace 1500000 | command time -f %M -o peak tc-parse -j 4 -f $format | wc -l >count
		assert [ "$(<count)" -ge 1500000 ]
		assert [ "$(<peak)" -lt 65536 ]
	done
}
