# The first cause across ranks and hosts, in made-up jobs.

load ../common
load logs

KEYS=kind,host,rank,device_id,kernel_name,victims
VERDICT='aivec node4 37 5 GatherV3_5a1c_high_performance_10330 63'

setup_file() {
	job_tree "$BATS_FILE_TMPDIR/job" 64 37
}

setup() {
	common_setup
	cp -R "$BATS_FILE_TMPDIR/job" .
}

verdict() {
	columns "$1" -r verdict --host-from '(node\d+)/' "${@:2}"
}

@test "one kernel among 63 timeouts, from a tree and from a bundle of it" {
	cleanly verdict $KEYS job
	assert_output "$VERDICT"
	cleanly verdict $KEYS < <(tar -czf - job)
	assert_output "$VERDICT"
}

@test "the same from one console on which all ranks take turns" {
	job_console 64 37 >console
	cleanly columns $KEYS -r verdict console
	assert_output "$VERDICT"
	grep -v '\[rank37\]' console >rest
	cleanly columns kind,victims,silent_ranks -r verdict rest
	assert_output '- 63 [37]'
}

@test "the same from each host's records, in any order, though some come twice" {
	for host in job/*; do
		plog-extract --tag "host=${host#job/}" --tag job=7 "$host" >"${host#job/}.ndjson"
	done
	cleanly columns $KEYS,job -r verdict < <(cat node*.ndjson node4.ndjson node0.ndjson | tac)
	assert_output "$VERDICT 7"
	assert_equal "$(plog-extract node4.ndjson)" "$(<node4.ndjson)"
}

@test "two unrelated incidents in one tree stay two" {
	day=2025-03-02 job_tree job 16 9
	cleanly verdict rank,victims,time job
	assert_output $'37 63 2025-03-01T10:00:00.863250\n9 15 2025-03-02T10:00:00.891250'
}

@test "a victim belongs to the cause at which its wait began, and not to a later one" {
	pid=9 rank=0 at=2025-03-01-10:20:00 kernel=Other kernel_fault >job/other.log
	cleanly verdict kernel_name,victims job
	assert_output $'GatherV3_5a1c_high_performance_10330 63\nOther 0'
}

@test "of causes that follow each other, the earliest counts, wherever it is in the input" {
	pid=9 at=2025-03-01-09:59:58 kernel=Earlier kernel_fault >job/z.log
	cleanly verdict kernel_name,causes,victims job
	assert_output 'Earlier 2 63'
}

@test "without the guilty rank's log, only victims are in view" {
	rm job/node4/log/*/plog/plog-705_*
	cleanly verdict $KEYS,silent_ranks job
	assert_output '- - - - - 63 [37]'
	cleanly verdict advice job
	assert_output --regexp '^Only victims are in view.*rank 37'
}

@test "a table has the few columns that matter, and the verdict reads as an explanation" {
	cleanly plog-extract -f table --host-from 'node\d+' job/node4
	assert_equal "$(xargs <<<"${lines[0]}")" 'kind time host rank device_id kernel_name meaning'
	assert_equal ${#lines[@]} 9
	cleanly plog-extract -r verdict -f table --host-from 'node\d+' job
	assert_line --index 0 --partial 'Kernel GatherV3_5a1c_high_performance_10330 failed on host node4, rank 37, device 5 at 2025-03-01 10:00:00. In its wake 63 waits timed out, from 31 min later.'
	assert_line --index 1 --regexp '^meaning +A copy touched'
	assert_line --index 2 --regexp '^advice +Check this kernel'
}

@test "the rank may come from the path" {
	mkdir -p worker/rank_76 worker/local_rank_4
	kernel_fault >worker/rank_76/p.log
	us=200.000 kernel_fault >worker/local_rank_4/p.log
	cleanly columns pid,rank worker
	assert_output $'4100 -\n4100 76'
}

@test "a time in whole seconds never beats a precise one of that second" {
	pid=1 us=900.000 kernel=Precise kernel_messages | pid=1 us=900.000 block >precise
	kernel=Coarse kernel_messages | pid=2 block | sed 's/ [-0-9:]*\.100\.000 / /' >coarse
	for order in 'precise coarse' 'coarse precise'; do
		cleanly columns kernel_name,time,started -r verdict "${order% *}" "${order#* }"
		assert_output 'Precise 2025-03-01T10:00:00.900000 2025-03-01T10:00:00.900000'
	done
}

@test "a head of any code gives the fraction of torch_npu's second, but no older time" {
	{ echo 'launch failed' && kernel_messages; } | block | sed s/EZ9999/EZ9903/ >log
	cleanly columns time log
	assert_output 2025-03-01T10:00:00.100000
	cleanly columns time < <(sed s/10:00:00.100/09:59:58.100/ log)
	assert_output 2025-03-01T10:00:00.000000
}
