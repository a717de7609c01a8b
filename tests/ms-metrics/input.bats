# Files as people save them, and input that is of no use.
# shellcheck disable=SC2016,SC2154 # backquotes in messages; bats sets stderr

load ../common
load helpers

# resave SEPARATOR MARK: the CSV as a spreadsheet would write it, which keeps text with a tab whole.
resave() {
	sed -E 's/"""([^",]*),([^",]*),([^",]*)"""/"""\1~\2~\3"""/g; s/"""([^",]*),([^",]*)"""/"""\1~\2"""/g' "$CSV" |
		awk -F , -v OFS="$1" -v mark="$2" '{
		for (i = 1; i <= NF; i++) {
			if ($i ~ /^[0-9]+\.[0-9]+$/) sub(/\./, mark, $i)
			if ($i !~ /^"/ && index($i, OFS)) $i = "\"" $i "\""
		}
		$1 = $1
		gsub(/~/, ",")
		print
	}'
}

@test "separators, decimal commas, titles, case, CRLF and UTF-16 change nothing" {
	ms-metrics "$CSV" >expected
	resave ';' , >semicolons
	resave , , >quoted-commas
	resave $'\t' . >tabbed
	{ printf '\xef\xbb\xbfRun of Monday,,\r\n\r\n' && sed 's/$/\r/' "$CSV" && echo ',,,'; } >titled
	sed '1s/.*/\U&/' "$CSV" >capitals
	iconv -f utf-8 -t UTF-16 "$CSV" >wide
	sed -E 's/;([0-9])([0-9]{3})000;/;\1.\2.000;/g; s/;500000;/;500.000;/' semicolons >grouped
	sed '1s/(/（/g; 1s/)/）/g' "$CSV" >brackets
	for file in semicolons quoted-commas tabbed titled capitals wide grouped brackets; do
		cleanly ms-metrics $file
		assert_output "$(<expected)"
	done
}

@test "start times that a spreadsheet has rounded are never used" {
	sed -E 's/(176722560000[0-9]{3})[0-9]\.123\t/\10/' "$CSV" >fifteen-digits
	sed -E 's/176722560000[0-9]{4}\.123\t/1.76723E+15/' "$CSV" >exponents
	for file in fifteen-digits exponents; do
		trouble 'a spreadsheet has rounded' ms-metrics -r time $file
		assert_stderr_has 'needs the tasks'"'"' start times'
		run -0 --separate-stderr rows start_us,duration_us $file
		assert_line --index 0 -- '- 100.000'
		cleanly rows total_us -r ops $file
		assert_line --index 0 300.000
	done
}

@test "a number that could be either of two is not guessed" {
	run -0 --separate-stderr rows name,duration_us < <(tasks_csv 1,a,AI_CORE,0,7 '1,b,AI_CORE,9,"1,234"')
	assert_output 'a 7.000'
	assert_stderr_has 'not clearly a number'
}

@test "a start without a unit is in ns or us, as the waits show" {
	header='Op Name,Task Type,Task Start Time,Task Duration(us),Task Wait Time(us)'
	cleanly rows idle_us -r time < <(printf '%s\n' "$header" a,AI_CORE,1000,2,0 b,AI_CORE,6000,2,3)
	assert_output 3.000
	cleanly rows idle_us -r time < <(printf '%s\n' "$header" a,AI_CORE,1000,2,0 b,AI_CORE,1005,2,3)
	assert_output 3.000
}

@test "a row of another length keeps its task but not its counters; a shifted one is skipped" {
	sed '2s/$/,0.5/; 3s/,0.9,0$//; 5s/,50.000,/,50,000,/; 7s/$/,N\/A/' "$CSV" >ragged.csv
	run -0 --separate-stderr rows name,duration_us,bound ragged.csv
	assert_line --index 0 'matmul_a 100.000 -'
	assert_line --index 1 'add_b 100.000 -'
	assert_line --index 3 'matmul_a 200.000 mte2'
	assert_line --index 4 'cast_d 10.000 -'
	assert_stderr_has 'left out the counters of 2 rows'
	assert_stderr_has 'ragged.csv:5: skipped 1 line'
	trouble 'counters of 2 rows' ms-metrics --strict ragged.csv
}

@test "a raw profile, an empty file and other files each say what to do" {
	mkdir -p raw/device_0/data empty/mindstudio_profiler_output nothing
	echo data >raw/device_0/data/stars_soc.data.0.slice_0
	trouble 'raw: this profile is raw; export it where CANN is installed, with: msprof --export=on' ms-metrics raw
	: >empty/mindstudio_profiler_output/op_summary_1.csv
	trouble 'is empty; export it' ms-metrics empty
	trouble 'the input is empty' ms-metrics </dev/null
	trouble 'nothing: no task data; give a folder' ms-metrics nothing
	trouble 'there is no task in it' ms-metrics < <(head -n 1 "$CSV")
	trouble 'give op_summary or kernel_details' ms-metrics <<<$'OP Type,Count,Total Time(us)\nAdd,1,2'
	trouble 'save the sheet as CSV' ms-metrics < <(printf 'PK\3\4....')
	trouble 'this is a tar archive; unpack it' ms-metrics < <(tar -czC "$RANKS" .)
	trouble 'is not `tasks` records' ms-metrics < <(ms-metrics -r gaps "$CSV")
	sqlite3 other.db 'CREATE TABLE notes (text)'
	trouble 'this database has no tasks' ms-metrics other.db
}

@test "a corrupt database is trouble, alone or in a profile" {
	whole_profile PROF
	head -c 9000 PROF/msprof_*.db >cut.db
	trouble 'cut.db: cannot read this database' ms-metrics cut.db
	trouble 'copy it again' ms-metrics < <(cat cut.db)
	database odd.db unified 'ALTER TABLE TASK DROP COLUMN endNs'
	trouble 'table TASK has no column endNs' ms-metrics odd.db
	echo 'not a database at all' >PROF/device_0/sqlite/metric_summary.db
	trouble 'metric_summary.db: cannot read this database' ms-metrics --source stage PROF
	trouble 'metric_summary.db: cannot read this database' ms-metrics -r aic PROF
}

@test "a row with impossible times is counted, and the others keep their counters" {
	database run.db unified 'UPDATE TASK SET endNs = NULL WHERE connectionId = 101'
	run -0 --separate-stderr rows name,bound run.db
	assert_line --index 0 'add_b mte2'
	assert_line --index 3 'matmul_a mte2'
	assert_stderr_has 'start or end is missing or impossible: matmul_a'
}

@test "a report that the source cannot give says which would" {
	whole_profile PROF
	old_chip OLD
	trouble 'only the Ascend 310 has; use -r tasks' ms-metrics -r scheduler PROF
	trouble 'no stage databases' ms-metrics -r aic "$CSV"
	trouble 'no stage databases' ms-metrics -r scheduler <"$CSV"
	trouble 'record them with `msprof op`' ms-metrics -r cores PROF
	trouble '-r scheduler and -r aic may still work' ms-metrics -r ops OLD
	trouble 'that --source names' ms-metrics --source db "$RANKS"
	trouble 'knows no steps' ms-metrics -r aic --step 1 PROF
}

@test "a link loop in a folder ends, and a linked profile is read once" {
	mkdir all
	whole_profile all/PROF
	ln -s .. all/PROF/loop
	ln -s PROF all/latest
	cleanly rows tasks -r time all
	assert_output 6
}

@test "an export that is saved among the profiles is not counted again" {
	cp -R "$ROOT/examples/samples/profile-before" run
	ms-metrics -r ops run >expected
	ms-metrics -o run/tasks.csv run
	ms-metrics -q -o run/all.ndjson run
	run -0 --separate-stderr ms-metrics -r ops run
	assert_output "$(<expected)"
	assert_stderr_has 'tasks.csv: passed by'
}

@test "two runs that are exported together stay two, and their operators add up" {
	runs=("$ROOT"/examples/samples/profile-{before,after})
	for format in ndjson csv; do
		for report in time ops; do
			cleanly ms-metrics -r $report < <(ms-metrics -f $format "${runs[@]}")
			assert_output "$(ms-metrics -r $report "${runs[@]}")"
		done
	done
}
