# Real profiles, against what the profiler itself made of them.

load ../common
load helpers

setup() {
	common_setup
	need_corpus
	REAL=$CORPUS/msprof
}

# same_rows QUERY TOLERANCE FILE ARGUMENT...: the query of the vendor's file, as table `theirs`,
# gives our rows in the same order, with numbers that are within the tolerance.
same_rows() {
	local load=".import --csv '$3' theirs"

	[[ $3 != *.db ]] || load="ATTACH 'file:$3?immutable=1' AS vendor"
	sqlite3 -tabs :memory: "$load" "$1" | sed 's|N/A||g' >theirs.tsv
	ms-metrics -q -f tsv --no-header "${@:4}" >ours.tsv
	assert [ -s theirs.tsv ]
	[ -z "${SORTED:-}" ] || { sort -o theirs.tsv theirs.tsv && sort -o ours.tsv ours.tsv; }
	run awk -F '\t' -v tolerance="$2" '
		NR == FNR { theirs[++count] = $0; next }
		{
			same = split(theirs[FNR], cell, "\t") == NF
			for (i = 1; i <= NF; i++)
				if ($i != cell[i] && !($i ~ /^[0-9.]+$/ && cell[i] ~ /^[0-9]/ && ($i - cell[i]) ^ 2 <= tolerance ^ 2))
					same = 0
			if (!same) print "ours: " $0 "\ntheirs: " theirs[FNR]
		}
		END { if (FNR != count) print FNR " rows for " count }' theirs.tsv ours.tsv
	assert_output ''
}

@test "ops equals op_statistic.csv" {
	for oracle in "$REAL"/torch-*/*/*/op_statistic.csv "$REAL"/excerpt-msprof-op/app/op_statistic_001.csv; do
		# The totals are of unrounded durations.
		SORTED=1 same_rows 'SELECT [OP Type], [Core Type], Count, [Total Time(us)] FROM theirs' 0.03 \
			"$oracle" -r ops -c type,core,count,total_us "${oracle%/*}"
		SORTED=1 same_rows 'SELECT [OP Type], [Core Type], [Min Time(us)], [Avg Time(us)], [Max Time(us)], [Ratio(%)] FROM theirs' \
			0.0015 "$oracle" -r ops -c type,core,min_us,mean_us,max_us,pct "${oracle%/*}"
	done
	for profile in "$REAL"/prof-{matmul,mix-aicpu}/*; do
		same_rows 'SELECT occurrences, total_time / 1e3 FROM op_report' 0.1 "$profile/device_0/sqlite/op_counter.db" \
			-r ops -c count,total_us --source stage "$profile"
	done
}

@test "time equals step_trace_time.csv and StepTraceTime" {
	columns=step,compute_us,exposed_communication_us,overlap_us,communication_us,idle_us,span_us
	for rank in "$REAL"/torch-text-*/*_pt "$REAL"/torch-llm-4rank/rank_[02]_*; do
		same_rows 'SELECT Step, Computing, [Communication(Not Overlapped)], Overlapped, Communication, Free, Stage FROM theirs' \
			0.2 "$rank"/*/step_trace_time.csv -r time -c $columns "$rank"
	done
	for rank in "$REAL"/torch-db-*/*_pt "$REAL"/torch-llm-4rank/rank_[02]_*; do
		same_rows 'SELECT step, computing, communication_not_overlapped, overlapped, communication, free, stage FROM StepTraceTime' \
			0.2 "$rank"/*/analysis.db -r time -c $columns "$rank"
	done
}

@test "every source gives op_summary's tasks, with all the digits of their starts" {
	for profile in "$REAL"/prof-{matmul,mix-aicpu}/*; do
		for source in csv db stage; do
			same_rows 'SELECT [Stream ID], [Task ID], [Op Name], [Task Duration(us)], aic_total_cycles, aic_mac_ratio, aic_scalar_ratio,
				aic_mte2_ratio, aic_icache_miss_rate, [cube_utilization(%)] FROM theirs' 0.00051 "$profile"/*/op_summary* --source $source \
				-c stream_id,task_id,name,duration_us,aic_total_cycles,aic_mac_ratio,aic_scalar_ratio,aic_mte2_ratio,aic_icache_miss_rate,cube_utilization_pct "$profile"
			cleanly rows start_us --source $source "$profile"
			assert_output "$(sed 1d "$profile"/*/op_summary* | cut -d , -f 9 | tr -d '\t')"
		done
	done
}

@test "the Python parser's stage databases give its op_summary" {
	same_rows 'SELECT [Stream ID], [Task ID], [Task Duration(us)], aic_total_cycles FROM theirs' 0.0011 \
		"$REAL"/prof-mix-aicpu-pyparsed/*/*/op_summary* --source stage -c stream_id,task_id,duration_us,aic_total_cycles "$REAL/prof-mix-aicpu-pyparsed"
}

@test "memory_bound and cube_utilization_pct come out as the vendor's when its columns are cut" {
	mkdir -p PROF/device_0
	echo '{"DeviceInfo":[{"aic_frequency":"1080","ai_core_num":10}]}' >PROF/device_0/info.json.0
	sed -E 's/(,[^,]*){2}$//' "$REAL/excerpt-310p/op_summary_head.csv" >PROF/op_summary.csv
	same_rows 'SELECT memory_bound, [cube_utilization(%)] FROM theirs' 0.002 "$REAL/excerpt-310p/op_summary_head.csv" \
		-c memory_bound,cube_utilization_pct PROF
	echo '{"DeviceInfo":[{"aic_frequency":"1800","ai_core_num":24}]}' >PROF/device_0/info.json.0
	oracle=$REAL/torch-text-2rank/rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv
	sed -E 's/,[^,]*$//' "$oracle" >PROF/op_summary.csv
	same_rows 'SELECT Name, [cube_utilization(%)] FROM theirs' 0.01 "$oracle" -c name,cube_utilization_pct PROF
}

@test "scheduler gives the upstream tables, but for their wrong wait" {
	cd "$REAL/made-up-310"
	cases=("$PWD"/{with-ge-info:with-ge-info,fallback-kernelname:fallback-kernelname,fallback-kernelname:fallback-kernel_name})
	common_setup
	for case in "${cases[@]}"; do
		same_rows "SELECT [Time(%)], [Time(us)], Count, [Avg(us)], [Min(us)], [Max(us)], replace([Waiting(us)], 2010, 10), [Running(us)],
			[Pending(us)], Type, API, [Task ID], [Op Name], [Stream ID] FROM theirs" 0.0006 "${case%:*}/expected_scheduler.csv" -r scheduler \
			-c pct,total_us,count,mean_us,min_us,max_us,waiting_us,running_us,pending_us,type,api,task_id,name,stream_id "$REAL/made-up-310/${case##*:}"
	done
}

@test "aic and aiv give the upstream tables, and aic works on the 910B" {
	old=$REAL/made-up-310
	columns='task_id,stream_id,name,metrics.*,memory_bound'
	sed 's/^total,/,/' "$old/with-ge-info/expected_aic.csv" >named.csv
	sed 's/^total,/,/' "$old/fallback-kernelname/expected_aic.csv" >kernels.csv
	same_rows 'SELECT * FROM theirs' 0.000001 named.csv -r aic -c "$columns" "$old/with-ge-info"
	same_rows 'SELECT * FROM theirs' 0.000001 kernels.csv -r aic -c "$columns" "$old/fallback-kernel_name"
	same_rows 'SELECT * FROM theirs WHERE rowid > 1' 0.000001 named.csv -r aic -c "$columns" "$old/current-metric-schema"
	same_rows 'SELECT * FROM theirs' 0.000001 "$old/with-ge-info/expected_aiv.csv" -r aiv -c "$columns" "$old/with-ge-info"
	for case in matmul:matmul mix-aicpu:mix-aicpu mix-aicpu:mix-aicpu-pyparsed; do
		same_rows "SELECT [Task ID], [Stream ID], [Op Name], aic_total_cycles, aic_scalar_ratio FROM theirs WHERE aic_total_cycles != 'N/A'" \
			0.00051 "$REAL/prof-${case%:*}"/*/*/op_summary* -r aic -c task_id,stream_id,name,aic_total_cycles,aic_scalar_ratio "$REAL/prof-${case#*:}"
	done
}

# rounded FORMAT ARGUMENT...: `rows`, with numbers as the format has them and times in ms.
rounded() {
	set -o pipefail
	rows "${@:2}" -q | awk -v format="$1" '{ printf format "\n", $1, $2 / 1000, $3, $4 }'
}

@test "the known answers of a four-rank job" {
	job=$REAL/torch-llm-4rank
	cleanly rounded '%s %.1f %s %.2f' type,total_us,bound,bound_ratio -r ops --rank 0 "$job"
	assert_line --index 0 'FlashAttentionScoreGrad 63.1 fixpipe 0.71'
	assert_line --index 1 --regexp '^MatMulV3 48.0 mte2 0.8[56]$'
	assert_line --index 2 'FlashAttentionScore 24.7 scalar 0.91'
	assert_equal "$(rows duration_us -r gaps --rank 0 --min-gap 50 "$job" | awk '{ us += $1 } END { printf "%d %.1f", NR, us / 1000 }')" '930 146.4'
	cleanly rounded '%s %.0f %s%s' rank,compute_us -r ranks "$job"
	assert_output $'2 400 \n0 231 '
}

@test "the known answers of the smaller runs" {
	cleanly rounded '%s %.1f %s%s' rank,max_late_us,max_late_at -r ranks "$REAL/torch-text-2rank"
	assert_line --index 0 '1 5.6 hcom_allReduce__586_0_1'
	for case in 'matmul:700 5.420' 'matmul-rerun:700 5.440' 'matmul-custom:8400 3.540'; do
		cleanly rows count,p50_us -r ops "$REAL/prof-${case%:*}"
		assert_output "${case#*:}"
	done
	cleanly rows finding,pct -r findings "$REAL/prof-matmul"
	assert_line --index 0 --regexp '^idle (69|70)\.'
	cleanly rounded '%s %.1f%s%s' tasks,compute_us -r time "$REAL/prof-mix-aicpu"
	assert_output '900 19.6'
}

@test "files of 2023, one that was saved again, and those of msprof op" {
	run -0 --separate-stderr rows name,start_us,duration_us,aic_l0a_read_bw_gb_s "$REAL"/csv-variants/op_summary_2023*
	assert_line --index 0 'ZerosLike 1695115378713661.000 496.851 0'
	assert_equal "${#lines[@]}" 20
	cleanly rows start_us,input_shapes "$REAL/csv-variants/kernel_details_resaved.csv"
	assert_line --index 0 '1736413971558972.912 81920,4096;8192,512'
	cleanly rows sub_block_id,time_us,slack_us,bound -r cores "$REAL/excerpt-msprof-op/OPPROF_cube"
	assert_line --index 0 'cube0 155.897 0.836 mte2'
	cleanly rows cycles -r cores "$REAL/excerpt-msprof-op/OPPROF_cube"
	assert_line --index 1 9626
}
