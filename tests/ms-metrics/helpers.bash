# For the suites of ms-metrics. tests/fixtures/msprof/README.md has the made-up run.
# shellcheck shell=bash disable=SC2034 # the suites use these names

MADE_UP=$FIXTURES/msprof
CSV=$MADE_UP/op_summary.csv
RANKS=$ROOT/examples/samples/profile-before

# rows COLUMNS ARGUMENT...: those columns, between blanks, with - for null.
rows() {
	set -o pipefail
	ms-metrics -f tsv --no-header -c "$@" |
		awk -F '\t' '{ for (i = 1; i <= NF; i++) if ($i == "") $i = "-"; $1 = $1; print }'
}

# database FILE FIXTURE [SQL]: makes a database of a fixture, and then changes it.
database() {
	mkdir -p "$(dirname "$1")"
	sqlite3 "$1" 'PRAGMA synchronous = OFF' ".read $MADE_UP/$2.sql" "${3:-}"
}

# stage_file FILE FIXTURE TABLE...: a database of only these tables.
stage_file() {
	mkdir -p "$(dirname "$1")"
	sqlite3 :memory: ".read $MADE_UP/$2.sql" ".dump ${*:3}" | sqlite3 -cmd 'PRAGMA synchronous = OFF' "$1"
}

# whole_profile FOLDER: the made-up run in all its forms, as msprof lays them out.
whole_profile() {
	mkdir -p "$1/mindstudio_profiler_output"
	cp "$CSV" "$1/mindstudio_profiler_output/op_summary_20260101000000.csv"
	database "$1/msprof_20260101000000.db" unified
	stage_file "$1/device_0/sqlite/ai_core_op_summary.db" stage task_time ge_summary
	stage_file "$1/device_0/sqlite/ascend_task.db" stage AscendTask
	stage_file "$1/device_0/sqlite/metric_summary.db" stage MetricSummary
	stage_file "$1/device_0/sqlite/hccl_single_device.db" stage HCCLTaskSingleDevice
	stage_file "$1/host/sqlite/ge_info.db" stage TaskInfo
	: >"$1/device_0/sqlite/biu_perf.db"
	echo '{"rank_id":-1,"DeviceInfo":[{"aic_frequency":"1000","ai_core_num":20}]}' >"$1/device_0/info.json.0"
	echo '{"clockMonotonicRaw":"4000000","collectionTimeBegin":"1767225599999000"}' >"$1/device_0/start_info.0"
}

# old_chip FOLDER: the stage databases of an Ascend 310.
old_chip() {
	stage_file "$1/host/sqlite/runtime.db" scheduler ReportTask MetricSummary AivMetricSummary
	stage_file "$1/host/sqlite/ge_info.db" scheduler TaskInfo
	stage_file "$1/host/sqlite/rts_track.db" scheduler TaskTrack
	stage_file "$1/device_0/sqlite/memory_copy.db" scheduler TsMemcpyCalculation
}

# tasks_csv ROW...: a CSV of rows "step,name,core,start,duration".
tasks_csv() {
	printf '%s\n' 'Step Id,Name,Accelerator Core,Start Time(us),Duration(us)' "$@"
}
