# shellcheck shell=bash
# Read by ./run, in a folder for its inputs.

# made_up RANK STEPS [DISTINCT]: a step has 1,000 tasks and a few.
made_up() {
	awk -v rank="$1" -v steps="$2" -v layers=167 -v distinct="${3:-}" -f "$ROOT/tests/bench/msprof.awk"
}

repeated_rows() {
	zstd -qdcf "$CORPUS"/msprof/torch-llm-4rank/rank_0_*/*/kernel_details.csv* | awk '
		NR == 1 { print; next }
		{ rows[NR] = $0 }
		END { for (copy = 0; copy < 200; copy++) for (i = 2; i <= NR; i++) print rows[i] }'
}

four_ranks() {
	for rank in 0 1 2 3; do
		mkdir "rank$rank"
		echo '{}' >"rank$rank/profiler_info_$rank.json"
		made_up $rank 125 >"rank$rank/kernel_details.csv"
	done
}

# tables TASKS SCRIPT FILE [SQL]...
tables() {
	sqlite3 -bail "$3" "${@:4}" \
		"CREATE TEMP TABLE run AS SELECT value AS n FROM generate_series(0, $1 - 1)" \
		".read $ROOT/tests/bench/$2.sql"
}

unified() {
	tables "$1" msprof-unified msprof_1.db
}

stage() {
	mkdir -p host/sqlite device_0/sqlite
	tables "$1" msprof-stage :memory: "ATTACH 'host/sqlite/runtime.db' AS runtime" \
		"ATTACH 'host/sqlite/ge_info.db' AS ge_info" \
		"ATTACH 'device_0/sqlite/memory_copy.db' AS memory_copy" \
		"ATTACH 'device_0/sqlite/ascend_task.db' AS ascend_task"
}

# The peer of a report on stage databases: the table and the names, unjoined.
dump() {
	echo "sqlite3 -csv stage/host/sqlite/runtime.db \"ATTACH 'stage/host/sqlite/ge_info.db' AS names\"" \
		"'SELECT * FROM $1' 'SELECT * FROM TaskInfo'"
}

# sum_of COLUMN ARGUMENT...
sum_of() {
	ms-metrics -f tsv --no-header -c "$@" | awk '{ sum += $1 } END { printf "%.0f", sum }'
}

if [ -n "${CORPUS:-}" ]; then
	input kernel_details.csv repeated_rows
else
	input kernel_details.csv made_up 0 500
fi
input tenth.csv head -n $(($(wc -l <kernel_details.csv) / 10)) kernel_details.csv
input packed.csv.zst zstd -qc kernel_details.csv
input packed.csv.gz gzip -1c kernel_details.csv
input semicolons.csv sed -E 's/"""[^"]*"""/N\/A/g; s/;/ /g; s/,/;/g; s/\./,/g' kernel_details.csv
input tasks.ndjson ms-metrics --tag host=a kernel_details.csv
input tasks.csv ms-metrics -f csv kernel_details.csv
input distinct.csv made_up 0 1000 1
input ranks/ four_ranks
input unified-tenth/ unified 100000
input unified/ unified 1000000
input stage/ stage 100000
input stage-tenfold/ stage 1000000

agree 'tasks' "$(ms-metrics kernel_details.csv | wc -l)" $(($(wc -l <kernel_details.csv) - 1))
if command -v duckdb >/dev/null; then
	agree 'operators' \
		"$(ms-metrics -r ops -f tsv --no-header -c type,count,p50_us kernel_details.csv | sort)" \
		"$(duckdb -csv -noheader <"$PEERS/ops.sql" |
			awk -F , '$2 != "COMMUNICATION" { printf "%s\t%d\t%.3f\n", $1, $3, $6 }' | sort)"
fi
agree 'time in the unified database' "$(sum_of total_us -r ops unified)" \
	"$(sqlite3 unified/msprof_1.db "SELECT printf('%.0f', sum(endNs - startNs) / 1e3) FROM TASK")"
agree 'runs in the scheduler' "$(sum_of count -r scheduler stage)" 201000
agree 'cycles in aic' "$(sum_of total_cycles -r aic stage)" \
	"$(sqlite3 stage/host/sqlite/runtime.db "SELECT printf('%.0f', sum(total_cycles)) FROM MetricSummary")"

csv=kernel_details.csv
row 'ms-metrics -r ops' $csv "ms-metrics -r ops $csv" "duckdb <$PEERS/ops.sql" 1.5
row 'ms-metrics, CSV to NDJSON' $csv "ms-metrics $csv" "mlr --icsv --ojsonl cat $csv" 10
row 'ms-metrics -r scheduler' stage/host 'ms-metrics -r scheduler stage' "$(dump ReportTask)" 2
row 'ms-metrics -r aic' stage/host 'ms-metrics -r aic stage' "$(dump MetricSummary)" 2

row 'ms-metrics, a tenth of the CSV' tenth.csv 'ms-metrics tenth.csv'
row 'ms-metrics, CSV from a pipe' $csv "cat $csv | ms-metrics"
row 'ms-metrics, zstd' $csv 'ms-metrics packed.csv.zst'
row 'ms-metrics, gzip' $csv 'ms-metrics packed.csv.gz'
for options in '-f csv' '-f tsv' '-f table' '-f markdown' '-f html' '-c name,aic_mac_ratio' \
	"--jq 'select(.duration_us>500)'"; do
	row "ms-metrics ${options%% \'*}" $csv "ms-metrics $options $csv"
done
for file in semicolons.csv tasks.ndjson tasks.csv distinct.csv; do
	row "ms-metrics, $file" $file "ms-metrics $file"
	row "ms-metrics -r ops, $file" $file "ms-metrics -r ops $file"
done
row 'ms-metrics -r findings, distinct.csv' distinct.csv 'ms-metrics -r findings distinct.csv'
row 'ms-metrics -r ops -f svg, distinct.csv' distinct.csv 'ms-metrics -r ops -f svg distinct.csv'
for report in time gaps ranks findings; do
	row "ms-metrics -r $report, four ranks" ranks "ms-metrics -r $report ranks"
done
for report in tasks ops time findings; do
	row "ms-metrics -r $report, unified, 100,000" unified-tenth "ms-metrics -r $report unified-tenth"
	row "ms-metrics -r $report, unified, a million" unified "ms-metrics -r $report unified"
done
row 'ms-metrics -r ops, unified from a pipe' unified 'cat unified/msprof_1.db | ms-metrics -r ops'
for report in tasks ops; do
	row "ms-metrics -r $report, stage, 100,000" stage "ms-metrics -r $report stage"
done
for report in tasks ops scheduler aic; do
	row "ms-metrics -r $report, stage, a million" stage-tenfold "ms-metrics -r $report stage-tenfold"
done
