# Every source of tasks gives the same records, and a folder gives each task once.
# shellcheck disable=SC2154 # bats sets stderr

load ../common
load helpers

without_launches() {
	set -o pipefail
	ms-metrics "$@" | sed -E 's/"launch_us":[0-9.]+/"launch_us":null/'
}

@test "a task keeps every digit, and has what is worked out from its counters" {
	cleanly rows name,core,start_us,duration_us,bound,bound_ratio,memory_bound,cube_utilization_pct "$CSV"
	assert_output - <<'END'
matmul_a AI_CORE 1767225600000000.123 100.000 mac 0.8 0.75 90
add_b AI_VECTOR_CORE 1767225600000050.123 100.000 mte2 0.9 4.5 0
hcom_allReduce__7_0_1 COMMUNICATION 1767225600000140.123 60.000 - - - -
mix_c MIX_AIC 1767225600000230.123 50.000 scalar 0.9 1.5 50
matmul_a AI_CORE 1767225600000300.123 200.000 mte2 0.9 1.8 90
cast_d AI_CPU 1767225600000510.123 10.000 - - - -
END
	cleanly rows stream_id,task_id,model_id,op_state,blocks,mix_blocks,hf32_eligible,input_shapes,aicore_time_us "$CSV"
	assert_line --index 0 '2 1 - static 20 - true 8,64;64,8 90'
	assert_line --index 2 '- - - - - - - - -'
}

@test "the CSV, the unified and the stage databases agree, and the folder gives each task once" {
	whole_profile PROF
	ms-metrics "$CSV" >expected
	for source in csv db stage; do
		cleanly without_launches --source $source PROF
		assert_output "$(<expected)"
	done
	cleanly ms-metrics PROF PROF/msprof_*.db PROF/*/op_summary* .//PROF/
	assert_output "$(<expected)"
	rm PROF/*/op_summary* PROF/msprof_*.db PROF/device_0/sqlite/ai_core_op_summary.db
	zstd -q --rm PROF/host/sqlite/ge_info.db
	cleanly ms-metrics PROF
	assert_output "$(<expected)"
}

@test "our own records read back the same, as NDJSON and as CSV, with their tags" {
	ms-metrics --tag host=a "$CSV" >tasks.ndjson
	ms-metrics -f csv tasks.ndjson >nested.csv
	ms-metrics -f csv --tag host=a "$CSV" >flat.csv
	for file in tasks.ndjson nested.csv flat.csv; do
		cleanly ms-metrics $file
		assert_output "$(<tasks.ndjson)"
	done
}

@test "tags keep totals apart, and numbers that were added to records do not" {
	ms-metrics --tag host=a "$CSV" >all.ndjson
	ms-metrics --tag host=b "$CSV" | sed 's/"duration_us":\([0-9]*\)/"whole":\1,&/' >>all.ndjson
	cleanly rows host,span_us -r time all.ndjson
	assert_output $'a 520.000\nb 520.000'
	cleanly rows host,type,count -r ops all.ndjson
	assert_line --index 0 'a MatMul 2'
	assert_line --index 1 'b MatMul 2'
}

@test "slices are joined, and of two exports the newest is read" {
	mkdir -p PROF/mindstudio_profiler_output
	cd PROF/mindstudio_profiler_output
	tasks_csv 1,old,AI_CORE,0,1 >op_summary_20250101000000.csv
	tasks_csv 1,first,AI_CORE,0,1 >op_summary_slice_0_20260101000000.csv
	tasks_csv 1,last,AI_CORE,9,1 >op_summary_slice_10_20260101000002.csv
	tasks_csv 1,second,AI_CORE,4,1 >op_summary_slice_2_20260101000001.csv
	cleanly rows name ..
	assert_output $'first\nsecond\nlast'
	cleanly rows span_us,idle_us -r time ..
	assert_output '10.000 7.000'
}

@test "ranks come from the folders, and one without tasks is skipped with a warning" {
	cp -R "$RANKS" job
	mkdir -p job/rank2_ascend_pt/ASCEND_PROFILER_OUTPUT
	echo '{}' >job/rank2_ascend_pt/profiler_info_2.json
	run -0 --separate-stderr rows rank,step -r time --step 2-3 job
	assert_output $'0 2\n0 3\n1 2\n1 3'
	assert_stderr_has 'job/rank2_ascend_pt: skipped: no task data'
	trouble 'skipped' ms-metrics --strict job
	cleanly rows rank,device_id -r time --rank 1 --step 1 job
	assert_output '1 1'
	trouble 'no task is of the --device' ms-metrics --device 7 "$RANKS"
}

@test "two runs on one device are told apart by their paths" {
	cp "$CSV" a.csv
	cp "$CSV" b.csv
	cleanly rows profile,span_us -r time a.csv b.csv
	assert_output $'a.csv 520.000\nb.csv 520.000'
}

@test "counters are columns for all the files, and unknown ones pass through" {
	printf '%s\n' 'Op Name,Task Type,Task Duration(us),ub_read_bw(GB/s),New Thing' 'x,AI_CORE,1,2.50,high' >other.csv
	cleanly ms-metrics -f csv -c 'name,metrics.*' other.csv "$CSV"
	assert_line --index 0 --partial 'name,metrics.ub_read_bw_gb_s,metrics.new_thing,metrics.aicore_time_us,'
	assert_line --index 1 'x,2.5,high,,,,,,,,'
	assert_line --index 2 'matmul_a,,,90,1800000,0.8,0.1,0.6,0,0,0'
	trouble "no record can have 'aic_mac_ration'" ms-metrics -c aic_mac_ration "$CSV"
}

@test "a database's steps go by when the framework asked, and its ranks by device" {
	database run.db unified "
		UPDATE RANK_DEVICE_MAP SET rankId = 5;
		CREATE TABLE STEP_TIME AS SELECT 7 AS id, 1767225599999900000 AS startNs UNION SELECT 8, 1767225600000210000;
		CREATE TABLE PYTORCH_API AS SELECT '1767225600000205000' AS startNs, 1 AS connectionId;
		CREATE TABLE CONNECTION_IDS AS SELECT 1 AS id, 104 AS connectionId"
	cleanly rows rank,step,tasks -r time run.db
	assert_output $'5 7 4\n5 8 2'
}

@test "in a database of two devices a collective is on that of its pieces" {
	database run.db unified "UPDATE TASK SET deviceId = 1 WHERE connectionId IN (102, 103)"
	cleanly rows name --device 1 run.db
	assert_output $'add_b\nhcom_allReduce__7_0_1'
}

@test "cube utilisation needs the cores: from --cores, or from enough full-size tasks" {
	database run.db unified
	cleanly rows cube_utilization_pct,name run.db
	assert_line --index 0 '- matmul_a'
	cleanly rows cube_utilization_pct --cores 24 run.db
	assert_line --index 0 75
	sqlite3 run.db 'INSERT INTO COMPUTE_TASK_INFO (globalTaskId, blockDim, taskType) VALUES (90, 20, 21), (91, 40, 22)'
	cleanly rows cube_utilization_pct run.db
	assert_line --index 0 90
}

@test "a database is read from stdin, a pipe, and compressed, and nothing is left" {
	mkdir tmp
	database 'a b?#%/run.db' unified 'PRAGMA journal_mode = WAL' >/dev/null
	cd 'a b?#%'
	gzip -c run.db >run.gz
	chmod a-w .
	export TMPDIR=../tmp
	for command in 'ms-metrics run.db' 'ms-metrics <run.db' 'cat run.db | ms-metrics' 'ms-metrics run.gz'; do
		cleanly bash -c "$command -r ops -c count --by device_id"
		assert_output '{"count":5}'
	done
	chmod u+w .
	assert_equal "$(find . ../tmp -type f | sort | xargs)" './run.db ./run.gz'
}

@test "rows that are only in the -wal file are read, and the files stay as they are" {
	mkdir live copy
	sqlite3 live/run.db 'PRAGMA journal_mode = WAL' ".read $MADE_UP/unified.sql" \
		'.system cp live/run.db live/run.db-wal copy' >/dev/null
	before=$(cksum copy/*)
	for mode in u+w a-w; do
		chmod -R $mode copy
		cleanly rows tasks -r time copy/run.db
		assert_output 6
		cleanly rows tasks -r time <copy/run.db
		assert_output 6
	done
	chmod -R u+w copy
	assert_equal "$(cksum copy/*)" "$before"
	gzip copy/run.db
	trouble 'both must be unpacked' ms-metrics copy/run.db.gz
}

@test "msprof op gives one task, and a record for each core" {
	mkdir OPPROF
	cp "$MADE_UP"/{OpBasicInfo,PipeUtilization}.csv OPPROF
	printf '%s\n' 'block_id,sub_block_id,aic_time(us),read_datas(KB),' '1,cube0,999,64,' >OPPROF/Memory.csv
	cleanly rows device_id,name,core,duration_us,bound,bound_ratio,aic_total_cycles OPPROF
	assert_output '3 fused_mix_aic MIX_AIC 130.000 mac 0.7 200000'
	cleanly rows block_id,sub_block_id,time_us,imbalance_pct,slack_us,bound,read_datas_kb -r cores OPPROF
	assert_output $'0 cube0 80 -20 40 mte2 -\n0 vector0 10 0 0 vec -\n1 cube0 120 20 0 mac 64\n1 vector0 10 0 0 vec -'
	cleanly rows name,slack_us -r cores <OPPROF/PipeUtilization.csv
	assert_line --index 0 -- '- 40'
	trouble 'no OpBasicInfo.csv' ms-metrics <OPPROF/PipeUtilization.csv
}

@test "records that the first release stored still give the run" {
	for file in "$MADE_UP"/tasks-v1.*; do
		cleanly rows host,tasks,span_us,overlap_us -r time "$file"
		assert_output 'a 6 520.000 10.000'
		cleanly rows name,start_us,input_shapes,aic_mac_ratio "$file"
		assert_line --index 0 'matmul_a 1767225600000000.123 8,64;64,8 0.8'
	done
}

@test "a file of tasks is read as that, among whatever files it lies" {
	mkdir -p OPPROF PROF/device_0/summary
	cp "$MADE_UP/OpBasicInfo.csv" OPPROF
	cp "$CSV" OPPROF/mine.csv
	cp "$CSV" PROF/device_0/summary/mine.csv
	database PROF/device_0/mine.db unified
	for file in OPPROF/mine.csv PROF/device_0/{summary/mine.csv,mine.db}; do
		cleanly rows tasks -r time "$file"
		assert_output 6
	done
}
