# trace.dat against the installed trace-cmd, and one buffer in each of its forms.

load ../common

SHARED_EVENTS='sched_.*|cpu_idle|cpu_frequency.*|thermal_.*|cdev_update|print'
KERNEL_FILES=(v6 v7-plain v7-zstd instance dropped function graph stack clock-counter clock-tsc kprobe)

# trace-cmd 3.1.6 reads past the end of an empty clock name, and about one run in 200 then takes the
# clock for a counter. So it is asked again when it prints no seconds.
report() {
	local text

	text=$(mktemp -p "$BATS_TEST_TMPDIR")
	for _ in 1 2 3; do
		trace-cmd report "$@" >"$text" || return
		! grep -aqE '[0-9]\.[0-9]+: ' < <(head -n 20 "$text") || break
	done
	cat "$text"
}

# against_raw FILE [COPY]: trace-cmd reads the copy, if there is one.
against_raw() {
	tc-parse --strict "$1" >ours
	report -R -t "${2:-$1}" >theirs 2>/dev/null
	LC_ALL=C run awk -v ours=ours -f "$BATS_TEST_DIRNAME/against-raw.awk" theirs
	assert_output --regexp '^[1-9][0-9]* events, [1-9][0-9]* fields$'
}

records() {
	tc-parse --strict -q -e "$SHARED_EVENTS" -c "$@"
}

# The plugin prints R for R+, and has letters of its own for the rarer states. It also names tasks
# that the file does not.
as_plugin_shows() {
	sed -E 's/("prev_state":"R)\+/\1/; s/("prev_state":")[^RSD"][^"]*/\1?/; s/"comm":.*,"event"//'
}

# With -R the state is a number, of which three values are sure.
as_raw_shows() {
	sed -E 's/"prev_state":"([^RSD"][^"]*|R\+)"/"prev_state":null/; s/,"prev_state_raw":[0-9]+//'
}

same_in_each_report() {
	local all=cpu,pid,comm,event,instance,inner,text,fields

	records "ts,$all" "$1" >exact
	records "$all" "$1" >untimed
	assert [ -s exact ]
	report -t -N "$1" | records "ts,$all" | diff exact -
	report -t "$1" | records "ts,$all" | as_plugin_shows | diff <(as_plugin_shows <exact) -
	report -t -R "$1" | records "ts,$all" | as_raw_shows | diff <(as_raw_shows <exact) -
	report "$1" | records "$all" | as_plugin_shows | diff <(as_plugin_shows <untimed) -
	report -N --ts-diff "$1" | records "$all" | diff untimed -
	# This form keeps eight bytes of a task's name.
	report -N -l "$1" | records "${all/comm,/}" | diff <(records "${all/comm,/}" "$1") -
}

# same_as_kernel_text DAT TEXT [OPTION]...: the text's times are rounded to microseconds.
same_as_kernel_text() {
	local columns=cpu,pid,event,inner,text,fields

	records $columns "${@:3}" "$1" >stored
	assert [ -s stored ]
	records $columns "${@:3}" "$2" | diff stored -
	paste <(tc-parse -f tsv -c ts "$1") <(tc-parse -f tsv -c ts "$2") |
		awk 'NR > 1 && ($1 - $2 > 5.1e-7 || $2 - $1 > 5.1e-7) { print; exit 1 }'
}

@test "our recording has the fields that trace-cmd shows" {
	against_raw "$FIXTURES/ftrace/kernel.dat"
}

@test "version 7, plain or compressed, gives what version 6 does" {
	tc-parse "$FIXTURES/ftrace/kernel.dat" >six
	for compression in none zstd; do
		trace-cmd convert --file-version 7 --compression $compression \
			-i "$FIXTURES/ftrace/kernel.dat" -o $compression.dat
		cleanly tc-parse -r info -c version $compression.dat
		assert_output '{"version":7}'
		tc-parse --strict $compression.dat | diff six -
	done
}

@test "our recording reads alike in each form of trace-cmd report, and as the kernel's text" {
	same_in_each_report "$FIXTURES/ftrace/kernel.dat"
	same_in_each_report "$ROOT/examples/samples/trace.dat"
	same_as_kernel_text "$FIXTURES"/ftrace/kernel.{dat,txt}
}

@test "--printed gives the fields of trace-cmd's text, for every event" {
	local file=$FIXTURES/ftrace/kernel.dat

	report -t -N "$file" | tc-parse >expected
	assert grep -q 'GFP_KERNEL' expected
	tc-parse --printed "$file" | diff expected -
}

@test "real trace.dat files have the fields that trace-cmd shows" {
	need_corpus
	for name in "${KERNEL_FILES[@]/#/kernel/}" ftrace/{lisa-sched-load,trappy-{arm32,idle,sched}}; do
		echo "$name"
		against_raw "$(corpus "$name.dat")"
	done
}

@test "a file with a misused option has the fields that trace-cmd shows once that is renumbered" {
	need_corpus
	file=$(corpus ftrace/gpuvis-amdgpu.dat)
	cp "$file" mended.dat
	at=$(LC_ALL=C grep -obUaP -m 1 '\x08\x00\x17\x04\x00\x00' mended.dat | head -n 1 | cut -d : -f 1)
	printf '\143' | dd of=mended.dat bs=1 seek="$at" conv=notrunc status=none
	against_raw "$file" mended.dat
}

@test "real buffers read alike in each form of trace-cmd report" {
	need_corpus
	for name in kernel/{v7-plain,instance,dropped} ftrace/{lisa-sched-load,trappy-{arm32,idle}}; do
		echo "$name"
		same_in_each_report "$(corpus "$name.dat")"
	done
}

@test "real buffers read alike as trace.dat and as the kernel's text" {
	need_corpus
	for name in {v7-plain,function,stack}{,.tgid}; do
		same_as_kernel_text "$(corpus "kernel/${name%.tgid}.dat")" "$(corpus "kernel/$name.txt")" \
			-e function
	done
}

@test "real stacks and function graphs read alike as trace.dat and as text" {
	need_corpus
	file=$(corpus kernel/stack.dat)
	report "$file" | tc-parse -c stack | diff <(tc-parse -c stack "$file") -

	calls() { tc-parse --strict -e 'funcgraph_.*' -f tsv -c cpu,event,func,depth "$@" | sort -s -k 1,1; }
	file=$(corpus kernel/graph.dat)
	calls "$file" >stored
	report -N "$file" | calls | diff stored -
	report "$file" | calls | diff stored -
}

@test "files of either byte order and word size, with time offsets, read as trace-cmd prints them" {
	for shape in 0 1 2 3 4 7; do
		# shellcheck disable=SC2086 # a list of words
		${EMULATOR:-} "${BUILD:-$ROOT/build}/tests/unit/dat_test" $shape >made.dat
		report -t made.dat | tc-parse --gaps -c ts,cpu,pid,comm,big,note >expected
		assert [ "$(wc -l <expected)" -ge 150 ]
		tc-parse --gaps -c ts,cpu,pid,comm,big,note made.dat | diff expected -
	done
}

@test "a corrupt event format costs those events, and is no crash" {
	# The library divides by this zero while it reads the format.
	LC_ALL=C sed 's|+ 1) << 1) - 1)|/ 0) << 1) - 1)|' "$FIXTURES/ftrace/kernel.dat" >bad.dat
	if [[ ${EMULATOR:-$(uname -m)} == *aarch64* ]]; then
		# Here that gives 0: the format reads as if a constant had changed, and no event is lost.
		cleanly tc-parse -c ts,event bad.dat
		assert_output "$(tc-parse -c ts,event "$FIXTURES/ftrace/kernel.dat")"
	else
		trouble corrupt env ASAN_OPTIONS=detect_leaks=0 tc-parse bad.dat
	fi
	assert_equal "$(grep -c cpu_idle <<<"$output")" "$(grep -ac cpu_idle "$FIXTURES/ftrace/kernel.txt")"
}

@test "version 7 that is cut anywhere gives only events of the whole, and status 2" {
	tc-parse -c ts,pid,event,fields "$FIXTURES/ftrace/kernel.dat" | sort >whole
	for compression in none zstd; do
		trace-cmd convert --file-version 7 --compression $compression \
			-i "$FIXTURES/ftrace/kernel.dat" -o seven.dat
		size=$(wc -c <seven.dat)
		for length in $(seq 3 $((size / 24)) "$size") $((size - 1)); do
			head -c "$length" seven.dat >cut.dat
			trouble 'cut short' tc-parse -c ts,pid,event,fields cut.dat
			assert_equal "$(sort <<<"$output" | comm -23 - whole)" ''
		done
		assert_equal "${#lines[@]}" "$(wc -l <whole)"
	done
}
