# Anybody's CSV and JSON, as people save them.

load ../common
load helpers

@test "a table reads the same from a spreadsheet, as TSV, as NDJSON and as an array" {
	printf '%s\n' test,arch,status a,x86,pass 'b é,arm,fail' >plain
	printf '\xef\xbb\xbfNightly results;;\r\n;;\r\nTest Name;Arch;Result\r\n"a";x86;PASSED\r\n;;\r\nb é;arm;Failed\r\n' >sheet
	printf 'status\ttest\tarch\npass\ta\tx86\nfail\tb é\tarm' | iconv -f utf-8 -t utf-16 >tabbed
	printf '{"name": "a", "arch": "x86", "outcome": "ok"}\n\n{"arch":"arm","name":"b \\u00e9","outcome":"failure"}' >lines
	jq -s . lines >array
	jq . lines >indented
	for file in plain sheet tabbed lines array indented; do
		reads test,arch,status $file <<<$'a|x86|pass\nb é|arm|fail'
	done
}

@test "rows of units and totals, and lines before the records, are skipped and counted" {
	printf '%s\n' rev,test,status,time ,,,s r1,a,pass,1 ,Total,,1 >sheet.csv
	printf '%s\n' 'Starting' '{"rev":"r1","test":"a","status":"pass"}' 'Done' >log
	for file in sheet.csv log; do
		run -0 --separate-stderr rows rev,test,status -r results $file
		assert_output 'r1|a|pass'
		assert_stderr_has 'skipped 2 lines'
	done
}

@test "decimal commas are read" {
	printf '%s\n' 'name;us' 'a;1.234,5' 'b;0,25' >times.csv
	reads test,value --key name --metric us times.csv <<<$'a|1234.5\nb|0.25'
}

@test "a status that is not known is trouble, until --status says what it is" {
	results old a=pass
	results new a=kaputt
	trouble "new:2: 'kaputt' is not a known status" regress-diff old new
	gives 1 change,new --status kaputt=crash old new <<<'regressed|crash'
}

@test "a row without a status does not pass" {
	results old a=pass b=pass
	results new a= b=pass
	gives 1 test,new old new <<<'a|incomplete'
}

@test "a column is identity only where it tells rows apart" {
	printf '%s\n' test,config,worker,duration,host,status a,debug,w1,0.1,h1,pass a,release,w2,0.2,h1,fail b,debug,w3,1,h1,pass >old
	printf '%s\n' test,config,worker,duration,host,status a,debug,w2,0.3,h2,fail a,release,w3,0.4,h2,pass b,debug,w1,2,h2,pass >new
	gives 1 change,test,dims old new <<<$'regressed|a|{"config":"debug"}\nfixed|a|{"config":"release"}'
}

@test "a further measurement is not taken for identity, which would hide a slower number" {
	printf '%s\n' name,size,loops,ns a,1,100,10 a,2,100,10 b,1,200,5 c,1,300,3 >old
	printf '%s\n' name,size,loops,ns a,1,100,10 a,2,100,10 b,1,50,20 c,1,300,3 >new
	gives 1 change,test,dims --metric ns old new <<<'regressed|b|{"size":"1"}'
}

@test "a key that only some records have is no tag of the others" {
	printf '%s\n' '{"test":"a","status":"pass","date":"today"}' '{"test":"b","status":"fail","date":"today","stderr":"oops"}' >run
	cleanly regress-diff -r summary -c context run
	assert_output '{"context":{"date":"today"}}'
}

@test "ISPC's flags: compfailed outranks runfailed, and -1 is a test that was not run" {
	printf '%s\n' test,runfailed,compfailed a,0,0 b,1,0 c,1,1 d,-1,-1 e,TRUE,FALSE >flags
	reads status flags <<<$'pass\nfail\ncompfail\nskip\nfail'
}

@test "a row that cannot be read never lets a run pass" {
	results old a=pass b=pass c=pass
	printf '%s\n' test,status a,pass 'b,1,fail' c,pass >new.csv
	printf '%s\n' '{"test":"a","status":"pass"}' '{"test":"b","status":"fail","message":"a "b""}' '{"test":"c","status":"pass"}' >new.ndjson
	for file in new.csv new.ndjson; do
		trouble "$file has lines that cannot be read, and lacks 1" regress-diff old $file
		trouble 'has lines that cannot be read' regress-diff old <(regress-diff -qr results $file)
	done
	echo 'Done in 5 s' | cat old - >footer
	run -0 regress-diff old footer
	assert_output --partial 'skipped 1 line'
}

@test "a message may be left out, or have commas and no quotes" {
	printf '%s\n' test,status,message a,pass 'b,fail,expected 1, got 2' >loose
	reads test,status loose <<<$'a|pass\nb|fail'
}
