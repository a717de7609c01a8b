# shellcheck shell=bash
# Read by ./run, in a folder for its inputs. Each pair is old.NAME and new.NAME. The .sum pair is two
# real runs of GCC's tests if there is a corpus; all the others come from results.awk, whose head says
# which results differ.

made_up() {
	awk -v format="$1" -v count="$2" -v names="$3" -v side="$4" -v rev="${5:-}" -f "$ROOT/tests/bench/results.awk"
}

# pair NAME FORMAT COUNT [NAMES]
pair() {
	input "old.$1" made_up "$2" "$3" "${4:-}" 0
	input "new.$1" made_up "$2" "$3" "${4:-}" 1
}

# job TITLE NAME [OPTIONS]
job() {
	row "regress-diff${3:+ ${3%% \'*}}, $1" "old.$2 new.$2" "regress-diff ${3:-} old.$2 new.$2"
}

regressions() {
	regress-diff "${@:2}" "old.$1" "new.$1" | grep -c '^{"change":"regressed"' || true
}

# The multiples of 997 below a count, other than those of 1009.
expected() {
	echo $((($1 - 1) / 997 - ($1 - 1) / (997 * 1009)))
}

stored_history() {
	local rev
	for rev in $(seq 30); do
		made_up csv 40000 '' $((rev >= 20)) "r$rev" | regress-diff -r results --tag host=box
	done
}

if [ -n "${CORPUS:-}" ]; then
	input old.sum zstd -qdc "$CORPUS/results/dejagnu/gcc-12.2.0.sum.zst"
	input new.sum zstd -qdc "$CORPUS/results/dejagnu/gcc-12.4.0.sum.zst"
else
	pair sum dejagnu 456000 152000
fi
for format in csv ndjson junit; do
	pair $format $format 1000000
	agree "regressions in $format" "$(regressions $format)" "$(expected 1000000)"
done
for format in wide tap lit lit-json deqp faildb gotest; do
	pair $format $format 200000
	agree "regressions in $format" "$(regressions $format)" "$(expected 200000)"
done
pair tenth csv 100000
pair distinct csv 1000000 1000000
pair gobench gobench 500000 50000
pair gbench gbench 200000 20000
pair samples samples 1000000 2000
pair tied gobench 100000 4000
for side in old new; do
	input $side.zst zstd -qc $side.sum
	input $side.gz gzip -1c $side.sum
	input $side.stored regress-diff -r results $side.sum
	input $side.stored-csv regress-diff -r results -f csv $side.sum
done
input history stored_history

agree 'regressions in Go benchmarks' "$(regressions gobench)" $((49999 / 991 + 1))
agree 'regressions in samples' "$(regressions samples --key name,shape --metric duration_us)" 3
agree 'lines that are only in one .sum file' \
	"$(regress-diff -r summary old.sum new.sum | jq -s '.[1].results - .[0].results')" \
	"$("$PEERS/sum-diff" old.sum new.sum | awk '{ more += /^\t/ ? 1 : -1 } END { print more }')"

row 'regress-diff, the gcc pair' 'old.sum new.sum' 'regress-diff old.sum new.sum' \
	"$PEERS/sum-diff old.sum new.sum" 2.5
job 'a million a side, CSV' csv
job 'a million a side, NDJSON' ndjson
job 'a million a side, JUnit' junit

job 'a tenth of the CSV' tenth
job 'a million distinct names' distinct
job 'CSV with unknown columns' wide
for format in tap lit lit-json deqp faildb gotest gobench gbench stored stored-csv; do
	job $format $format
done
job 'ten samples each' gobench --all
job '25 tied samples each' tied --all
row 'regress-diff --key, 500 samples each' 'old.samples new.samples' \
	'regress-diff --key name,shape --metric duration_us old.samples new.samples'
row 'regress-diff, .sum from pipes' 'old.sum new.sum' 'regress-diff <(cat old.sum) <(cat new.sum)'
row 'regress-diff, .sum in zstd' 'old.sum new.sum' 'regress-diff old.zst new.zst'
row 'regress-diff, .sum in gzip' 'old.sum new.sum' 'regress-diff old.gz new.gz'
for options in '-r counts' '-r summary' '-r history' '-r results' '-f markdown' '-f html' '-f svg' \
	--all '--all -f csv' '--all -f tsv' '--all -f table' '--all -c change,test' \
	"--all --jq 'select(.gates)'" "--rename ' +\(test.*='" '--ignore-dim variant'; do
	job .sum sum "$options"
done
for options in '' '--old last-good' '-r history' '-r summary'; do
	row "regress-diff${options:+ $options}, 30 revisions" history "regress-diff $options history"
done
