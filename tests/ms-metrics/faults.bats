# What goes wrong around a run on a database. tests/shared/faults.bats has the rest.
# shellcheck disable=SC2154 # bats sets stderr

load ../common
load helpers

setup() {
	common_setup
	mkdir tmp
	export TMPDIR=$PWD/tmp
}

# many_tasks FILE COUNT: so many more tasks of 2 us, each with 20 readings and mte2 at 0.5.
many_tasks() {
	database "$1" unified "
		CREATE TEMP TABLE run AS SELECT value AS n FROM generate_series(100, 99 + $2);
		INSERT INTO TASK (startNs, endNs, deviceId, globalTaskId) SELECT -n * 3000 + 1e9, -n * 3000 + 1e9 + 2000, 0, n FROM run;
		INSERT INTO COMPUTE_TASK_INFO (name, globalTaskId, taskType, opType) SELECT 4, n, 21, 14 FROM run;
		INSERT INTO STRING_IDS SELECT 100 + value, 'counter' || value FROM generate_series(1, 19);
		INSERT INTO TASK_PMU_INFO SELECT n, 54, 0.5 FROM run;
		INSERT INTO TASK_PMU_INFO SELECT n, 100 + value, n FROM generate_series(1, 19) CROSS JOIN run"
}

limited() {
	(trap '' XFSZ && ulimit "$1" "$2" && exec timeout 60 "${@:3}")
}

@test "a TMPDIR that cannot be written is named, and does not matter to a small file" {
	database run.db unified
	trouble "$PWD/none" env TMPDIR="$PWD/none" ms-metrics <(cat run.db)
	assert_stderr_has TMPDIR
	cleanly env TMPDIR="$PWD/none" ms-metrics run.db
	assert_equal "${#lines[@]}" 6
}

@test "over a million readings go by way of TMPDIR, and each comes back to its task" {
	many_tasks run.db 55000
	ms-metrics -f tsv --no-header -c start_us,counter1,counter19 run.db >rows.tsv
	assert_equal "$(awk '$2 == $3 && $1 == 1e6 - 3 * $2' rows.tsv | wc -l)" 55000
	echo old >out
	trouble TMPDIR env TMPDIR="$PWD/none" ms-metrics -o out run.db
	trouble TMPDIR limited -f 64 ms-metrics -o out run.db
	assert_equal "$(ls -A tmp)$(<out)" old
}

@test "a sort that finds no room blames TMPDIR, and not the database" {
	many_tasks run.db 120000
	trouble 'set TMPDIR' limited -f 64 ms-metrics -r time run.db
	refute_output
}

@test "a memory cap is a message and status 2, and a large id takes no memory" {
	need_plain_build
	trouble 'out of memory' limited -v 150000 ms-metrics -r ops \
		< <(tasks_csv && awk 'BEGIN { for (;;) printf "1,n%0200d,AI_CORE,1,1\n", i++ }' 2>&-)
	database run.db unified "$(printf 'UPDATE %s SET globalTaskId = globalTaskId + 30000000;' TASK COMPUTE_TASK_INFO TASK_PMU_INFO)"
	cleanly limited -v 150000 ms-metrics -j 1 -r ops -c bound run.db
	assert_line --index 0 '{"bound":"mte2"}'
}
