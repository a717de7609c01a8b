# shellcheck shell=bash
# Read by ./run, in a folder for its inputs.

made_up() {
	awk -v shape="$1" -v count="$2" -f "$ROOT/tests/bench/plog.awk"
}

# The corpus's long log, less the lines of its fault.
healthy_log() {
	if [ -n "${CORPUS:-}" ]; then
		grep -avE '^\[ERROR\]|AIC_INFO|[Ee]xception' \
			"$CORPUS/plog/tree-910-l1/dfx/log/host/cann/debug/plog/plog-370_20230713074107861.log"
	else
		made_up healthy 8500
	fi
}

# tree COPIES: one process with a fault among that many without.
tree() {
	local copy

	for ((copy = 0; copy < $1; copy++)); do
		mkdir -p "node$((copy / 8))/debug/plog"
		cp ../healthy.log "node$((copy / 8))/debug/plog/plog-$copy.log"
	done
	if [ -n "${CORPUS:-}" ]; then
		cp -R --no-preserve=mode "$CORPUS/plog/tree-910b-l0" node40/asys
	else
		made_up errors 1 >node40/debug/plog/plog-4000.log
	fi
}

# Every rank has a fault, and files with the same names as the others'.
ranks() {
	local rank

	made_up errors 1 >../fault.log
	for ((rank = 0; rank < $1; rank++)); do
		mkdir -p "rank_$rank/plog"
		cp ../fault.log "rank_$rank/plog"
		touch "rank_$rank"/ge_proto_{1..5}_Build.txt "rank_$rank/exception_info.2.0.$rank"
	done
}

joined() {
	find "$1" -name '*.log' -exec cat {} +
}

input healthy.log healthy_log
input tree/ tree 700
input one.log joined tree
input tenth.log head -c 100M one.log
input small-files/ split -a 4 -C 5K --additional-suffix=.log ../tenth.log
input tenth.log.gz gzip -1c tenth.log
input tenth.log.zst zstd -qc tenth.log
input tenth.tar tar -cf - tenth.log
input tenth.zip zip -q1 - tenth.log
input ranks/ ranks 3000
input errors.log made_up errors 40000
input errors-tenth.log made_up errors 4000
input kernels.log made_up kernels 500000
input console.log made_up console 16000
input faults.ndjson plog-extract kernels.log

kernels() {
	plog-extract -f tsv --no-header -c kernel_name "$1" | cksum
}

logged_kernels() {
	grep -rahoP 'fault kernel_name=\K[^,]+' "$1" | uniq | cksum
}

for log in tree one.log errors.log kernels.log console.log; do
	agree "kernels in $log" "$(kernels $log)" "$(logged_kernels $log)"
done
agree 'plog lines' "$(plog-extract -r lines errors.log | wc -l)" "$(wc -l <errors.log)"

peer=$PEERS/find-faults
row 'plog-extract, a 1 GB tree' tree 'plog-extract tree' "$peer tree" 1

row 'plog-extract, the same in one file' one.log 'plog-extract one.log' "$peer one.log"
row 'plog-extract, the same from a pipe' one.log 'cat one.log | plog-extract' "cat one.log | $peer -"
row 'plog-extract, a tenth' tenth.log 'plog-extract tenth.log' "$peer tenth.log"
row 'plog-extract, 20,000 small files' tenth.log 'plog-extract small-files' "$peer small-files"
for packed in tenth.log.gz tenth.log.zst tenth.tar tenth.zip; do
	row "plog-extract, ${packed##*.}" tenth.log "plog-extract $packed"
done
row 'plog-extract -r files, the tree' tree 'plog-extract -r files tree'
row 'plog-extract --collect, the tree' tree 'rm -rf out; plog-extract --collect out tree'
row 'plog-extract -r files, 3,000 failed ranks' ranks 'plog-extract -r files ranks'
row 'plog-extract -r lines' one.log 'plog-extract -r lines one.log'
for options in '-f csv' '-c time,message' "--jq 'select(.level==\"ERROR\")'"; do
	row "plog-extract -r lines ${options%% \'*}" tenth.log "plog-extract -r lines $options tenth.log"
done
row 'plog-extract, all errors' errors.log 'plog-extract errors.log' "$peer errors.log"
row 'plog-extract, a tenth of those' errors-tenth.log 'plog-extract errors-tenth.log'
for options in '-r verdict' '-r files' '-f csv' '-f table' '-f html' "--jq 'select(.pid==4001)'"; do
	row "plog-extract ${options%% \'*}, all errors" errors.log "plog-extract $options errors.log"
done
row 'plog-extract --state, all errors known' errors.log 'plog-extract --state seen.ndjson errors.log'
row 'plog-extract, a console of errors' console.log 'plog-extract console.log' "$peer console.log"
row 'plog-extract, a fault a line' kernels.log 'plog-extract kernels.log' "$peer kernels.log"
row 'plog-extract -r verdict, of records' faults.ndjson 'plog-extract -r verdict faults.ndjson'
