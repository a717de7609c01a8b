# The real traces, against the answers that come with them.

load ../common

setup() {
	need_corpus
	common_setup
}

# ask FILE OPTION...: the answer is in $output, as TSV on one line.
ask() {
	cleanly tc-parse -f tsv --no-header "${@:2}" "$(corpus "$1")"
	output=$(tr '\t\n' ', ' <<<"$output")
	output=${output% }
}

# Without the zeros that end a fraction.
plain() {
	sed -E 's/(\.[0-9]*[1-9]|\.)0+(,|$)/\1\2/g'
}

# EXPECTED.md names markers as each file spells them, and adds up the system calls.
counts_as_listed() {
	tc-parse -r counts -f tsv --no-header "$1" | sed -E 's/^(sys_(enter|exit)_)[a-z0-9_]+/\1*/' |
		awk '{ sum[$1] += $2 } END { for (name in sum) print name, sum[name] }' | sort
}

@test "every file of EXPECTED.md has its counts and times, and gives no warning" {
	local files=0
	while IFS='|' read -r _ name events first last by_event _; do
		name=${name//[\` ]/}
		echo "$name"
		ask "ftrace/$name" --strict -r info -c events,first_ts,last_ts
		assert_equal "$(plain <<<"$output")" "$(plain <<<"${events// /},${first// /},${last// /}")"
		tr , '\n' <<<"$by_event" | sed -E 's/^ | $//g; s/^(tracing_mark_write|0) /print /' | sort |
			diff - <(counts_as_listed "$CORPUS/ftrace/$name")
		files=$((files + 1))
	done < <(sed -n '/^## 2/,/^## 3/p' "$CORPUS/ftrace/EXPECTED.md" | grep '^| .[a-z].*\.')
	assert_equal "$files" "$(find "$CORPUS/ftrace/" -type f -not -name '*.md' | wc -l)"
}

@test "every file of counts.tsv has its counts, as trace.dat and as the kernel's text" {
	local names
	names=$(awk 'NR > 1 { print $1 }' "$CORPUS/kernel/counts.tsv" | uniq)
	assert [ -n "$names" ]
	for name in $names; do
		[[ $name != bench.dat || -z ${SANITIZED:-} ]] || continue
		awk -v name="$name" '$1 == name { print $2 "\t" $3 }' "$CORPUS/kernel/counts.tsv" | sort >expected
		for file in "$CORPUS/kernel/${name%.dat}".*; do
			echo "$file"
			cleanly tc-parse --strict -r counts -f tsv --no-header "$file"
			grep -v ^lost_events <<<"$output" | sort | diff expected -
		done
	done
}

@test "the instance, the gaps and the counter clocks are told" {
	tc-parse -f tsv --no-header -c instance "$(corpus kernel/instance.dat)" | sort | uniq -c >buffers
	assert_equal "$(xargs <buffers)" '6107 7483 second'
	tc-parse -e lost_events -f tsv --no-header -c count "$(corpus kernel/dropped.dat)" >gaps
	assert_equal "$(wc -l <gaps) $(grep -c . gaps)" '10 9'
	ask kernel/clock-counter.dat -r info -c ts_unit,clock,duration_s
	assert_output 'ticks,counter,'
	ask kernel/clock-tsc.dat -r info -c ts_unit,clock
	assert_output 'ticks,x86-tsc'
}

@test "the awkward task names come out whole, from trace.dat and from text" {
	for file in v7-plain.{dat,txt,tgid.txt}; do
		tc-parse -f tsv -c comm "$(corpus "kernel/$file")" | sort -u >running
		tc-parse -e sched_switch -f tsv -c next_comm "$(corpus "kernel/$file")" | sort -u >switched
		for name in 'pipe reader' pipe-writer-1 'io[3]:flush' fork:er=1 'a=b c=d' 'x-12 [001] 1.0:' \
			'kid-1 [002] x' 'a ==> next_pid=' $'q"uo,te\\\\' '(mm) worker' 'café 日本' 'bad��byte'; do
			assert grep -qxF "$name" running
			assert grep -qxF "$name" switched
		done
	done
}

@test "the values that TRAPpy's tests assert" {
	juno=ftrace/trappy-thermal-juno.txt
	ask $juno -r info -c version,cpus
	assert_output 6,6
	for case in temperature:temp:68786 power_allocator:current_temperature:68775 \
		power_allocator_pid:err:3225 power_cpu_limit:power:1344 power_cpu_get_power:load.0:24; do
		IFS=: read -r event column expected <<<"$case"
		ask $juno -e "thermal_$event" -c "$column"
		assert_output --regexp "^$expected "
	done
	for window in '--relative --from 1.234726 --to 5.334726' '--from 1585 --to 1589.1'; do
		# shellcheck disable=SC2086 # a list of words
		ask $juno -e thermal_temperature -c temp $window
		assert_output --regexp '^68989 .* 69530$'
	done
	ask ftrace/trappy-idle.dat -e cpu_idle -c state
	assert_output '2 -1 2 -1 -1 -1 2 -1 2 -1 0 0 2 -1 2 -1 -1'
	ask ftrace/trappy-idle.dat -e cpu_idle -c cpu_id
	assert_output '5 2 2 1 3 0 0 0 0 0 1 3 0 0 0 3 1'
	ask ftrace/trappy-equals.txt -c my_field
	assert_output 'foo foo=bar foo=bar=baz 1 1=2 1=foo 1foo=2'
	ask ftrace/trappy-sched-small.txt -e sched_load_avg_sg --jq '.fields.cpus | tojson'
	assert_output '"00000002"'
	ask ftrace/trappy-sched-small.txt -e sched_wakeup -c fields.comm,fields.pid,prio,target_cpu
	assert_output --regexp '^rcu_preempt,7,120,1 '
}

@test "the Android markers that TRAPpy's tests assert" {
	tc-parse -e tracing_mark_write -f csv --no-header -c pid,comm,phase,fields.pid,name,value \
		"$(corpus ftrace/trappy-surfaceflinger.html)" >markers
	assert_equal "$(sed -n 3p markers)" '7591,RenderThread,B,7459,notifyFramePending,'
	assert_equal "$(tail -n 2 markers | head -n 1)" '612,HwBinder:594_1,C,594,HW_VSYNC_0,0'
	assert_regex "$(grep -m 1 ,E, markers)" ',E,,,$'
}

@test "the values that the tests of LISA, Perfetto and PerfView assert" {
	ask ftrace/lisa-raw.txt -r info -c duration_s
	assert_output 6.676497
	ask ftrace/lisa-raw.txt --markers -r counts
	assert_output 'sched_switch,1484 sched_wakeup,862 print,12 sched_overutilized,3'
	tc-parse -e sched_switch -f csv -c next_comm,next_pid "$(corpus ftrace/lisa-raw.txt)" | sort -u >tasks
	assert grep -qx jbd2/sda2-8,1383 tasks
	assert_equal "$(grep -cxE 'sh,(1642|1702|1717|1718)' tasks)" 4
	ask ftrace/perfetto-freq-limits.txt -c ts,cpu_id,min,max
	assert_output --regexp '^0.090000,6,500000,2800000( [0-9.]+(,[0-9]+){3}){11}$'
	ask ftrace/perfview-comms.txt -c comm,pid
	assert_output '6,0 77,1 ,2 k/2,3 k/[2],4 k:2,5'
	ask ftrace/perfview-block.txt -c comm,pid,cpu
	assert_output 'fio,236193,21 swapper,0,12 fio,236193,21 swapper,0,12'
}

@test "real trace.dat files that are cut give only events of the whole, and status 2" {
	for name in v6 v7-plain v7-zstd instance; do
		file=$(corpus kernel/$name.dat)
		size=$(wc -c <"$file")
		tc-parse -c ts,pid,event "$file" | sort >whole
		for length in 5 $((size / 2)) $((size - 300000)) $((size - 20000)) $((size - 1)); do
			head -c $length "$file" >cut.dat
			trouble 'cut short' tc-parse -c ts,pid,event cut.dat
			assert_equal "$(sort <<<"$output" | comm -23 - whole)" ''
		done
		assert_equal "${#lines[@]}" "$(wc -l <whole)"
	done
}

@test "memory stays under 64 MB on the large trace" {
	need_plain_build
	command time -f %M -o peak tc-parse -j 4 "$(corpus kernel/bench.dat)" | wc -l >count
	assert_equal "$(<count)" 2050466
	assert [ "$(<peak)" -lt 65536 ]
}
