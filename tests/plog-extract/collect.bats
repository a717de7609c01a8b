# -r files and --collect, on a made-up tree.
# shellcheck disable=SC2016,SC2154 # an inner shell expands $1, and bats sets stderr

load ../common
load logs

TREE='my logs/日志'

setup() {
	common_setup
	mkdir -p "$TREE"/{debug/plog,ops,graph/4100_1,graph/9_0,data-dump/{0,1}} tmp
	export TMPDIR=$PWD/tmp
	kernel=Add_ab_7 kernel_fault >"$TREE/debug/plog/plog-4100.log"
	chatter 3 >"$TREE/debug/plog/healthy.log"
	for file in ops/{Add_ab,Mul_cd}.o graph/{4100_1,9_0}/ge_proto_01_Build.txt \
		data-dump/{0,1}/exception_info.2.42.20250301100000200 data-dump/1/exception_info.2.421.1; do
		echo "$file" >"$TREE/$file"
	done
}

teardown() {
	[ -z "${child:-}" ] || kill -KILL "$child" 2>/dev/null || true
}

copies() {
	(cd out/collection && find . -type f -printf '%P\n' | LC_ALL=C sort | xargs)
}

ALL='compile/Add_ab.o dump/exception_info.2.42.20250301100000200 graph/ge_proto_01_Build.txt manifest.ndjson plog/plog-4100.log'

@test "-r files lists a fault's own files, and the missing ones" {
	cleanly columns type,status,name,path -r files "$TREE"
	assert_output - <<-EOF
		plog found plog-4100.log $TREE/debug/plog/plog-4100.log
		compile found Add_ab.o $TREE/ops/Add_ab.o
		compile missing Add_ab.json -
		graph found ge_proto_01_Build.txt $TREE/graph/4100_1/ge_proto_01_Build.txt
		dump found exception_info.2.42.20250301100000200 $TREE/data-dump/1/exception_info.2.42.20250301100000200
	EOF
}

@test "--collect copies them from a tree, a zip and a piped tar, and says what is missing" {
	zip -qr bundle.zip "$TREE"
	for input in "$TREE" bundle.zip -; do
		rm -rf out
		run --separate-stderr plog-extract --collect out -c kernel_name "$input" < <(tar -czf - "$TREE")
		assert_success
		assert_output '{"kernel_name":"Add_ab_7"}'
		assert_stderr_has "1 of the faults' files is missing"
		assert_equal "$(copies)" "$ALL"
		cmp out/collection/dump/* "$TREE"/data-dump/1/exception_info.2.42.*
		assert_equal "$(jq -r 'select(.copy == null).name' out/collection/manifest.ndjson)" Add_ab.json
	done
	assert_equal "$(ls tmp)" ''
}

@test "equal names in different folders, and rotated logs, are all kept" {
	mkdir -p other/debug/plog
	kernel=B kernel_fault >whole
	head -n 3 whole | gzip >other/debug/plog/plog-4100.log.1.gz
	tail -n +4 whole >other/debug/plog/plog-4100.log
	cleanly plog-extract -q --collect out -c kernel_name "$TREE" other
	cmp out/collection/plog/plog-4100.log "$TREE/debug/plog/plog-4100.log"
	cmp out/collection/plog/2/plog-4100.log other/debug/plog/plog-4100.log
	cmp out/collection/plog/plog-4100.log.1.gz other/debug/plog/plog-4100.log.1.gz
}

@test "a second run overwrites nothing, and does not read its own collection" {
	cd "$TREE"
	for _ in 1 2; do
		cleanly columns kernel_name -q --collect out .
		assert_output Add_ab_7
		assert_equal "$(copies)" "$ALL"
	done
	echo new >ops/Add_ab.o
	cleanly plog-extract -q --collect out .
	assert_equal "$(cat out/collection/compile/{,2/}Add_ab.o)" $'ops/Add_ab.o\nnew'
}

@test "of files with one name, each rank gets those nearest to its log" {
	for rank in 1 10 2; do
		mkdir -p job/"$rank"/{plog,ops}
		pid=$rank kernel=Add_ab_7 kernel_fault >job/"$rank"/plog/p.log
		touch job/"$rank"/ops/Add_ab.o
	done
	rm job/10/ops/Add_ab.o
	touch job/10/Add_ab.o job/Add_ab.json
	cleanly columns path -r files --jq 'select(.type == "compile")' job
	assert_output "$(printf 'job/%s/Add_ab.o\njob/Add_ab.json\n' 1/ops 10 2/ops)"
}

@test "dumps are found by node, by the long task id, and through mapping.csv" {
	mkdir -p l1/1
	{ flip=3 kernel_line && task=$((3 * 65536 + 42)) node_lines; } | stamp >l1/p.log
	name=GatherV3.model_Gather_1.$((3 * 65536 + 42)).20250301100000200
	echo dump >"l1/1/$name"
	cleanly columns path -r files --jq 'select(.type == "dump")' l1
	assert_output "l1/1/$name"
	mv "l1/1/$name" l1/1/8842
	echo "8842,$name" >l1/1/mapping.csv
	cleanly columns path -r files --jq 'select(.type == "dump")' l1
	assert_output l1/1/8842
}

@test "links, and paths that a log quotes, lead nowhere" {
	mkdir outside
	echo secret | tee outside/{Add_ab.json,dump.1} >/dev/null
	ln -s "$PWD/outside" "$TREE/linked"
	ln -s "$PWD/outside/Add_ab.json" "$TREE/ops/Add_ab.json"
	echo "[Dump][Exception] dump exception to file, file: $PWD/outside/dump.1" | stamp >>"$TREE/debug/plog/plog-4100.log"
	pid=2 kernel=../../outside/Add_ab kernel_fault >"$TREE/debug/plog/plog-2.log"
	tar -cf bundle.tar "$TREE"
	for input in "$TREE" bundle.tar; do
		cleanly plog-extract -q --collect out "$input"
	done
	assert grep -q '"missing","name":"dump.1"' out/collection/manifest.ndjson
	refute grep -r secret out
}

@test "a member's name with .. or / is only a name" {
	mkdir -p deep/er
	tar -cPf deep/er/bundle.tar --transform 's|.*/plog/|../../../|;s|.*/ops/|/|' "$TREE/debug" "$TREE/ops"
	cd deep/er
	before=$(find ../.. | sort)
	cleanly plog-extract -q --collect out bundle.tar
	assert_equal "$(copies)" 'compile/Add_ab.o manifest.ndjson plog/plog-4100.log'
	assert_equal "$(find ../.. -not -path '*/er/out*' -not -name 'separate-stderr*' | sort)" "$before"
}

@test "a link inside DIR is not written through" {
	mkdir -p outside out/collection/compile
	ln -s "$PWD/outside/file" out/collection/compile/Add_ab.o
	cleanly plog-extract -q --collect out "$TREE"
	rm -r out/collection/plog
	ln -s "$PWD/outside" out/collection/plog
	trouble 'this is a link' plog-extract --collect out "$TREE"
	assert_equal "$(ls outside)" ''
}

@test "a copy that cannot be written is trouble, and leaves no part of a file" {
	head -c 300000 /dev/zero >"$TREE/ops/Add_ab.o"
	trouble 'Add_ab.o: cannot write' bash -c 'ulimit -f 100 && exec plog-extract --collect out "$1"' - "$TREE"
	assert_equal "$(copies)" "${ALL#* }"
}

is_copying() {
	find "/proc/$child/fd" -lname "$PWD/out/collection/compile/*" 2>/dev/null | grep -q .
}

@test "a signal in the middle of a copy leaves only whole files" {
	truncate -s 64G "$TREE/ops/Add_ab.o"
	printf '\177ELF\1\0\2\0\3' | dd of="$TREE/ops/Add_ab.o" conv=notrunc status=none
	for signal in INT KILL; do
		env --default-signal=INT plog-extract --collect out "$TREE" >/dev/null 3>&- &
		child=$!
		eventually is_copying
		kill -$signal "$child"
		wait "$child" || status=$?
		assert_equal "$(kill -l "$status")" $signal
		assert_equal "$(find out/collection/compile tmp -mindepth 1)" ''
		cmp out/collection/plog/plog-4100.log "$TREE/debug/plog/plog-4100.log"
	done
}
