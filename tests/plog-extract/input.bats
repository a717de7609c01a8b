# Files, trees and bundles, the trouble that they may be, and the lines report.
# shellcheck disable=SC2086,SC2154 # LOG has no blank, and bats sets stderr

load ../common
load logs

setup() {
	common_setup
	mkdir -p log/debug/plog
	LOG=log/debug/plog/plog-4100.log
	kernel=A kernel_fault >$LOG
}

finds_a() {
	cleanly columns kernel_name,error_code,cores "$@"
	assert_output 'A 0x800000 [4,5]'
}

@test "a log reads the same however it was saved" {
	finds_a < <(sed 's/$/\r/' $LOG)
	finds_a < <(printf '\357\273\277' && head -c -1 $LOG)
	finds_a < <(iconv -f utf-8 -t UTF-16 $LOG)
	finds_a < <(GREP_COLORS='mt=01;31' grep --color=always -E 'error|execute|$' $LOG)
	finds_a < <(sed 's/^\[ERROR\]/Error:/' $LOG)
	finds_a < <(grep -Hn '' $LOG)
	finds_a < <(head -c 9000 /dev/zero && cat $LOG)
	finds_a < <(sed '2s/$/\x00\xff/' $LOG)
	for packer in gzip zstd xz; do
		finds_a < <($packer <$LOG)
	done
}

@test "bundles are read from a file or a pipe, also inside each other and inside a tree" {
	gzip $LOG
	zip -qr inner.zip log
	tar -cJf outer inner.zip
	mkdir tree && cp outer tree
	finds_a < <(cat inner.zip)
	finds_a outer
	cleanly columns file tree
	assert_output "tree/outer/inner.zip/$LOG.gz"
}

@test "a bundle that is cut, damaged, locked or nested too deep is trouble" {
	chatter 20000 >log/z.log
	tar --sort=name -cf whole.tar log
	head -c 100000 whole.tar >cut.tar
	trouble cut.tar plog-extract -c kernel_name cut.tar
	assert_output '{"kernel_name":"A"}'
	trouble stdin plog-extract < <(gzip <whole.tar | head -c -4)
	gzip <whole.tar | head -c 9000 >cut.tgz
	trouble 'cut.tgz: the gzip data is cut short' plog-extract cut.tgz
	trouble 'cut short' plog-extract cut.tar
	zip -qr0 whole.zip log
	trouble 'z.log: cannot unpack' plog-extract < <(LC_ALL=C sed 's/task_id=777,/task_id=778,/' whole.zip)
	zip -qr -P word locked.zip log
	trouble password plog-extract locked.zip
	mv whole.tar 0.tar
	for depth in 1 2 3 4; do
		tar -cf $depth.tar $((depth - 1)).tar
	done
	finds_a 3.tar
	trouble 'nested deeper' plog-extract 4.tar
}

@test "no fault is a clean exit, and a folder with no log is trouble" {
	cleanly plog-extract --exit-code </dev/null
	chatter 3 >$LOG
	cleanly plog-extract --exit-code log
	assert_output ''
	mkdir empty notes
	echo hello >notes/readme.md
	tar -cf notes.tar notes
	for input in empty notes notes.tar; do
		trouble "$input: there is no log in it" plog-extract $input
	done
}

@test "binary files, FIFOs and link loops in a tree are passed by" {
	{ printf '\177ELF\2\1\1\0\0\0\3\0' && pid=2 kernel_fault | tr '\n' '\0'; } >log/core
	mkfifo log/fifo
	ln -s . log/here
	ln -s ../.. log/debug/plog/up
	ln -s loop log/loop
	finds_a log
	trouble 'binary file' plog-extract log/core
	trouble 'log/loop: cannot open' plog-extract log/loop
}

# Root reads anything, until it gives that right up.
unprivileged() {
	if [ "$(id -u)" = 0 ]; then setpriv --bounding-set -dac_override,-dac_read_search "$@"; else "$@"; fi
}

@test "an unreadable file or folder in a tree is trouble, and the rest is read" {
	mkdir -m 0 log/closed
	install -m 0 $LOG log/a.log
	unprivileged test ! -r log/a.log || skip 'permissions do not bind here'
	trouble 'log/a.log: cannot open: Permission denied' unprivileged plog-extract -c kernel_name log
	chmod 700 log/closed
	assert_stderr_has log/closed
	assert_output '{"kernel_name":"A"}'
}

shrink_meanwhile() {
	set -o pipefail
	plog-extract -j 1 -r lines log | { read -r && truncate -s 2000000 log/big.log && tail -n 1; }
}

@test "a log that shrinks while it is read is trouble, and the rest is read" {
	chatter 50000 >log/big.log
	trouble 'log/big.log: ' shrink_meanwhile
	assert_stderr_has shrank
	assert_output --partial "$LOG"
}

@test "a line of 10 MB that is all anchors, and a fault with 50,000 details, are read" {
	cleanly timeout 120 plog-extract -c kernel_name < <(kernel=A kernel_line | stamp | tr '\n' ' ' |
		awk '{ for (i = 0; i < 35000; i++) printf "%s", $0 }')
	assert_output '{"kernel_name":"A"}'
	cleanly timeout 120 plog-extract -c kernel_name < <(cat $LOG && seq -f '[AIC_INFO] input:%.0f;shape:[1];format:ND' 50000 | stamp)
	assert_output '{"kernel_name":"A"}'
}

@test "records that cannot be read back are refused or counted" {
	plog-extract log >faults
	for format in csv tsv; do
		trouble 'only NDJSON merges' plog-extract < <(plog-extract -f $format log)
	done
	trouble 'cannot be read back' plog-extract < <(plog-extract -r verdict log)
	trouble 'cannot be read back' plog-extract < <(jq . faults)
	trouble 'cannot be read back' plog-extract < <(jq -sc . faults)
	run --separate-stderr columns kernel_name < <(echo Welcome && cat faults && head -c 100 faults &&
		echo && sed 's/2025-03-01T/1.3.2025 /' faults)
	assert_success
	assert_output A
	assert_stderr_has 'stdin:1: skipped 3 lines'
}

@test "records of the first release are read whole" {
	cleanly plog-extract "$FIXTURES/plog/faults-v1.ndjson"
	assert_output "$(<"$FIXTURES/plog/faults-v1.ndjson")"
	cleanly columns host,rank,kernel_name,victims -r verdict "$FIXTURES/plog/faults-v1.ndjson"
	assert_output 'node0 1 te_gather_77_1 1'
}

@test "-r lines reads each module's grammar, and keeps a message's further lines" {
	cleanly columns level,module,pid,tid,source,message -r lines <<-'EOF'
		[ERROR] RUNTIME(41,python3):2025-03-01-10:00:00.123.456 [stream.cc:11]42 GetError:one
		two
		[INFO] GE(41,):2025-03-01-10:00:00.123.457 [../../a/b.cc:5] 43 Run: ErrorNo: 1(x) three
		[ERROR] IDEDD(41,None):2025-03-01-10:00:00.123.458 [dump.cpp:7][tid:44] four
		[EVENT] HCCL(41,a(b)):2025-03-01-10:00:00.123.459 [op.cc:9][41][45][Init]five
	EOF
	assert_output - <<-'EOF'
		ERROR RUNTIME 41 42 stream.cc:11 GetError:one\ntwo
		INFO GE 41 43 ../../a/b.cc:5 Run: ErrorNo: 1(x) three
		ERROR IDEDD 41 44 dump.cpp:7 four
		EVENT HCCL 41 45 op.cc:9 [Init]five
	EOF
	cleanly columns time -r lines --since '2025-03-01 10:01' < <(chatter 1 && at=2025-03-01-10:02:00 chatter 1)
	assert_output 2025-03-01T10:02:00.100000
}

@test "the manual says what the tool does not do, and how it was checked" {
	for words in 'no disassembly' 're-run an operator' 'not on an NPU'; do
		assert grep -q "$words" "$ROOT/man/plog-extract.1"
	done
}
