# The real logs, against the answers in the corpus's plog/expected.tsv and error-bits.tsv.

load ../common
load logs

KEYS=kind,device_id,stream_id,task_id,kernel_name,error_code

setup() {
	common_setup
	need_corpus
	LOGS=$CORPUS/plog
}

# every_input_through COMMAND: it gets each file or tree, and must print its expected faults.
every_input_through() {
	local path

	for path in "$LOGS"/*.log "$LOGS"/tree-*; do
		"$1" "$path" 2>&1 | sed "s/^/${path##*/} /"
	done | sort -s -k 1,1 >found
	tail -n +2 "$LOGS/expected.tsv" | tr '\t' ' ' | sort -s -k 1,1 | diff - found
	assert_equal "$(wc -l <found)" 27
}

text_of() {
	find "$1" -type f -name '*.log' -print0 | sort -z | xargs -0 awk 1
}

as_it_is() { columns $KEYS "$1"; }
on_stdin() { text_of "$1" | columns $KEYS; }
with_crlf() { text_of "$1" | sed 's/$/\r/' | columns $KEYS; }
in_utf16() { text_of "$1" | sed 's/$/\r/' | iconv -c -f UTF-8 -t UTF-16 | columns $KEYS; }
in_colour() { text_of "$1" | sed 's/^/\x1b[1;31m/; s/=/\x1b[0m=/g; s/$/\x1b[0m/' | columns $KEYS; }
behind_prefix() { text_of "$1" | sed "s|^|$prefix|" | columns $KEYS; }
in_one_line() { text_of "$1" | tr '\n' ' ' | columns $KEYS; }
in_json() { text_of "$1" | jq -Rc '{log: .}' | columns $KEYS; }
gzipped() { text_of "$1" | gzip | columns $KEYS; }
in_tar() { tar -czf - -C "$LOGS" "${1##*/}" | columns $KEYS; }
in_zip() { (cd "$LOGS" && zip -qr - "${1##*/}") >bundle.zip && columns $KEYS bundle.zip; }
read_back() { plog-extract "$1" | columns $KEYS; }

@test "all 27 faults come out once each, and a log with none gives none" {
	every_input_through as_it_is
	cleanly plog-extract --exit-code "$LOGS/console-no-fault.log"
	assert_output ''
}

@test "the same on stdin, with CRLF, in UTF-16, in colour, in one line and quoted in JSON" {
	for way in on_stdin with_crlf in_utf16 in_colour in_one_line in_json; do
		every_input_through $way
	done
}

@test "the same behind launchers' prefixes" {
	for prefix in 'worker-7: ' '(TaskRunner pid=31) ' '[default3]:' '12: ' '[1,3]<stderr>:' \
		'(Worker_TP4 pid=31) ERROR 12-03 06:21:44 [multiproc_executor.py:671] ' \
		'2025-03-01T10:00:00.1234567Z ' '[pod/train-0/main] '; do
		every_input_through behind_prefix
	done
}

@test "the same gzipped, in a tar or zip bundle, and read back from records" {
	for way in gzipped in_tar in_zip read_back; do
		every_input_through $way
	done
}

@test "the same from all the logs in one run, with any number of threads" {
	for threads in 1 4; do
		cleanly columns $KEYS -j $threads "$LOGS"
		assert_equal "$(sort <<<"$output")" "$(tail -n +2 "$LOGS/expected.tsv" | cut -f 2- | tr '\t' ' ' | sort)"
	done
}

@test "a second run with --state finds nothing new in any of them" {
	assert_equal "$(plog-extract --state seen "$LOGS" | wc -l)" 27
	cleanly plog-extract --state seen "$LOGS"
	assert_output ''
}

@test "error bits that the printed code hides" {
	cleanly columns error_code,error_bits "$LOGS"/console-{ansi-code-zero,rank-two-bits}.log
	assert_output $'0 [79]\n0x800000 [23,78]'
}

@test "of two ranks that time out in one second, the verdict names the earlier" {
	cleanly columns pid,time -r verdict "$LOGS/console-timeout-two-ranks.log"
	assert_output '359 2025-12-29T13:22:34.252439'
}

@test "-r lines has a record for each line with a plog prefix" {
	log=$LOGS/tree-910-l1/dfx/log/host/cann/debug/plog/plog-370_20230713074107861.log
	cleanly columns level,module,pid -r lines "$log"
	assert_output "$(sed -nE 's/^\[([A-Z]+)\] ([A-Z_]+)\(([0-9]+),[^)]*\):2023-.*/\1 \2 \3/p' "$log")"
}

# collected TREE: what --collect copied, which must equal the originals, and then what it missed.
collected() {
	plog-extract -q --collect out "$LOGS/$1" >/dev/null || return
	jq -r 'select(.copy) | .path, "out/collection/" + .copy' out/collection/manifest.ndjson |
		xargs -d '\n' -n 2 cmp || return
	(cd out/collection && find . -type f -printf '%P\n' | LC_ALL=C sort)
	jq -r 'select(.status == "missing") | "missing \(.type) \(.name)"' out/collection/manifest.ndjson
}

@test "--collect on the L1 tree" {
	kernel=te_gatherv2_657cb48fa1743a43209d7bc779fe8c294760a5b09b3079a3323fdf18376fc408_1
	cleanly collected tree-910-l1
	assert_output - <<-EOF
		compile/$kernel.json
		graph/ge_proto_00000000_Build.txt
		graph/ge_proto_00000001_Build.txt
		manifest.ndjson
		plog/plog-370_20230713074107861.log
		plog/plog-370_20230713074109952.log
		missing compile $kernel.o
		missing dump $(grep -rhoE 'GatherV2\.GatherV2\.6\.[0-9]+' "$LOGS/tree-910-l1" | sort -u)
	EOF
}

@test "--collect on the L0 tree" {
	cleanly collected tree-910b-l0
	assert_equal "$(grep -v '^missing' <<<"$output")" \
		$'dump/exception_info.42.1.1726159207469285\nmanifest.ndjson\nplog/plog-1592007_20240912164003456.log'
	assert_line 'missing compile FlashAttentionScore_5881aeec01e51adb01fb1db8be1c04f0.o'
	assert_line 'missing compile FlashAttentionScore_5881aeec01e51adb01fb1db8be1c04f0.json'
	assert_line 'missing graph ge_proto_*_Build.txt'
}

@test "every error bit has the table's name, a meaning, and its hardware flag" {
	awk -F '\t' 'NR > 1 {
		place = $2 < 145 ? $2 % 64 : $2 - 113
		word[0] = word[1] = word[2] = 0
		word[$2 < 128 ? int($2 / 64) : 2] = "0x" 2 ^ (place % 4) substr("000000000000000", 1, int(place / 4))
		printf "[ERROR] RUNTIME(%d,a):2025-03-01-10:00:00.000.001 The extend info: errcode:(%s) errorStr: x\n",
			NR, $1 == "list" ? $2 : word[0] ", " word[1] ", " word[2]
	}' "$LOGS/error-bits.tsv" >log
	# Bit 0 of the list cannot be told from no error.
	awk -F '\t' 'NR > 1 { print $1 $2 == "list0" ? "[] [] false" : "[" $2 "] [\"" $3 "\"] " ($4 ? "true" : "false") }' \
		"$LOGS/error-bits.tsv" >expected
	columns error_bits,error_names,hardware_suspect log | diff expected -
	refute grep 'raised an exception' <(columns meaning log)
}
