# The examples that cron runs, with no more environment than it gives.

load ../common

SAMPLES=$ROOT/examples/samples

# cron EXAMPLE ARGUMENT...
cron() {
	env -i PATH="$PATH" "$ROOT/examples/$1" "${@:2}" </dev/null
}

# night REV STATUS...: a run whose tests t1, t2... ended so.
night() {
	local status number=0

	echo test,status >"$1.csv"
	for status in "${@:2}"; do
		echo "t$((++number)),$status" >>"$1.csv"
	done
	cron nightly-regress 'the dir' "$1" "$1.csv"
}

silently() {
	cleanly "$@"
	assert_output ''
}

@test "nightly-regress is silent, but for every night of a regression" {
	silently night r1 pass pass fail
	assert grep -q r1 'the dir/report.html'
	silently night r2 pass pass pass
	for rev in r3 r4; do
		run -1 night "$rev" pass fail pass fail
		assert_line --regexp '^regressed +t2 '
		assert_line --regexp '^new_failing +t4 '
		assert_line --partial "$rev against r2"
		assert grep -q '>t2<' 'the dir/report.html'
	done
	silently night r5 pass pass pass pass
	refute grep -q '>t2<' 'the dir/report.html'
	assert_equal "$(jq -r 'select(.run).rev' 'the dir/history.ndjson' | xargs)" 'r1 r2 r3 r4 r5'
}

@test "nightly-regress judges the revision that it was given, though later ones are stored" {
	silently night r1 pass
	silently night r1 pass
	silently night r2 pass
	silently night r3 pass
	run -1 night r2 fail
	assert_line --partial 'r2 against r1'
}

@test "nightly-regress tells of a broken run, and stores none that is unreadable or cut" {
	silently cron nightly-regress dir r1 "$SAMPLES/old.sum"
	cp dir/history.ndjson before
	head -n 20 "$SAMPLES/new.sum" >cut.sum
	trouble 'cut off' cron nightly-regress dir r2 cut.sum
	trouble missing.sum cron nightly-regress dir r2 missing.sum
	cmp before dir/history.ndjson

	silently night r1 pass pass pass
	trouble --max-missing night r2 pass
}

@test "nightly-regress waits for the lock, so that runs at once are stored whole" {
	mkdir 'the dir'
	exec 8>>'the dir/lock'
	flock 8
	night r1 pass 3>&- 8>&- &
	first=$!
	night r2 pass 3>&- 8>&- &
	second=$!
	inode=$(stat -c %i 'the dir/lock')
	both_wait() { [ "$(grep -c -e "-> FLOCK.*:$inode " /proc/locks)" = 2 ]; }
	eventually both_wait
	assert [ ! -e 'the dir/history.ndjson' ]
	exec 8>&-
	wait "$first"
	wait "$second"
	assert_regex "$(jq -r .rev 'the dir/history.ndjson' | xargs)" '^(r1 r1 r1 r2 r2 r2|r2 r2 r2 r1 r1 r1)$'
}

@test "fault-watch tells each fault once" {
	mkdir logs
	cp "$SAMPLES"/ascend-log/node-a/plog/* logs
	run -1 cron fault-watch state logs
	assert_equal "$(grep -c '^hccl_timeout ' <<<"$output")" 4
	silently cron fault-watch state logs

	cp "$SAMPLES"/ascend-log/node-b/plog/plog-4331* logs
	run -1 cron fault-watch state logs
	assert_line --regexp '^aivec .* GatherV3'
	refute_output --partial hccl_timeout
	silently cron fault-watch state logs
}

@test "fault-watch tells of logs that it cannot read, and of the faults in the others" {
	trouble missing cron fault-watch state missing "$SAMPLES/ascend-log"
	assert_line --regexp '^aivec '
}

@test "prometheus-export counts the faults by kind and device" {
	mkdir textfile
	silently cron prometheus-export textfile/npu.prom "$SAMPLES/ascend-log"
	assert_equal "$(ls textfile)" npu.prom
	# Each of two hosts has a fault on each of four devices.
	diff - <(grep -v '^#' textfile/npu.prom) <<-'END'
		ascend_log_faults{kind="aivec",device="1"} 1
		ascend_log_faults{kind="hccl_timeout",device="0"} 2
		ascend_log_faults{kind="hccl_timeout",device="1"} 1
		ascend_log_faults{kind="hccl_timeout",device="2"} 2
		ascend_log_faults{kind="hccl_timeout",device="3"} 2
		ascend_log_scan_success 1
	END
}

@test "prometheus-export tells clean logs from unreadable ones" {
	grep -h '^\[INFO\]' "$SAMPLES"/ascend-log/node-a/plog/* >clean.log
	silently cron prometheus-export npu.prom clean.log
	assert_equal "$(grep -v '^#' npu.prom)" 'ascend_log_scan_success 1'
	trouble missing cron prometheus-export npu.prom missing
	assert_equal "$(grep -v '^#' npu.prom)" 'ascend_log_scan_success 0'
}
