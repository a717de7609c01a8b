# Made-up test results. -v format=NAME -v count=N -v side=0|1 [-v names=N] [-v rev=REV]
# Result i is test i % names under configuration i / names. One in 1009 fails on both sides; on side 1
# one in 997 fails as well, and one in 991 of the samples is a fifth slower.
function fails(i) { return i % 1009 == 0 || (side && i % 997 == 0) }
function name(i) { i %= names; return sprintf("suite_%d/case_%d_%x", i % 211, i, i * 7919 % 65521) }
function sample(i) { return (100 + i % 500) * (side && i % 991 == 0 ? 1.2 : 1) * (1 + rand() / 50) }
function opt(i) { return "O" int(i / names) % 4 }
function target(i) { return "isa" int(i / names / 4) }
function config(i) { return opt(i) "-" target(i) }

function dejagnu(i) {
	if (i % names == 0) print "Running target unix/" config(i)
	print (fails(i) ? "FAIL" : "PASS") ": " name(i) ".c   -O2  (test for excess errors)"
}
function csv(i) { print rev "," name(i) ",x86-64," opt(i) "," target(i) "," fails(i) ",0" }
function ndjson(i) {
	printf "{\"rev\":\"%s\",\"test\":\"%s\",\"arch\":\"x86-64\",\"opt\":\"%s\",\"target\":\"%s\",\"status\":\"%s\"}\n",
		rev, name(i), opt(i), target(i), fails(i) ? "fail" : "pass"
}
function wide(i) {
	print name(i) "," config(i) "," (fails(i) ? "Failed" : "Passed") ",w" int(rand() * 16) "," rand() "," side "-" i
}
function junit(i) {
	printf "<testcase classname=\"%s.C%d\" name=\"%s\" time=\"0.%03d\"%s\n", config(i), i % names / 20, name(i), i % 1000,
		fails(i) ? "><failure message=\"1 is not 2\">trace</failure></testcase>" : "/>"
}
function tap(i) { print (fails(i) ? "not ok " : "ok ") i + 1 " - " name(i) " " config(i) }
function lit(i) { print (fails(i) ? "FAIL" : "PASS") ": " config(i) " :: " name(i) ".ll (" i + 1 " of " count ")" }
function lit_json(i) {
	printf "%s  {\n    \"code\": \"%s\",\n    \"elapsed\": 0.%d,\n    \"name\": \"%s :: %s.ll\"\n  }", i ? ",\n" : "",
		fails(i) ? "FAIL" : "PASS", i, config(i), name(i)
}
function deqp(i) { print "dEQP." config(i) "." name(i) "," (fails(i) ? "Fail" : "Pass") ",0.0" i % 100 }
function faildb(i) {
	print "./tests/" name(i) ".ispc " (fails(i) ? "compfail" : "runfail") " x86-64 " target(i) " unspec Linux LLVM 17.0 clang++17.0 " opt(i) " obj *"
}
function event(i, action, more) {
	printf "{\"Time\":\"2024-01-31T12:00:00.1Z\",\"Action\":\"%s\",\"Package\":\"example.com/p\",\"Test\":\"Test%s/%s\"%s}\n",
		action, config(i), name(i), more
}
function gotest(i) {
	event(i, "run")
	event(i, "output", ",\"Output\":\"=== RUN   Test" name(i) "\\n\"")
	event(i, fails(i) ? "fail" : "pass", ",\"Elapsed\":0.01")
}
function gobench(i) { printf "Benchmark%s-8\t 1000\t %.1f ns/op\t %d B/op\n", name(i), sample(i % names), i % names }
function gbench(i) {
	printf "%s  {\"name\": \"BM_%s\", \"run_type\": \"iteration\", \"iterations\": 1000, \"real_time\": %.6e, \"time_unit\": \"ns\"}",
		i ? ",\n" : "", name(i), sample(i % names)
}
function samples(i) { printf "%s,\"2,%d\",%.3f\n", name(i), i % names % 7, sample(i % names) }

BEGIN {
	srand(side + 1)
	if (!names) names = count / 8
	if (!rev) rev = "r" side
	head["dejagnu"] = "\t\t=== gcc tests ==="; tail["dejagnu"] = "\t\t=== gcc Summary ==="
	head["csv"] = "rev,test,arch,opt,target,runfailed,compfailed"
	head["wide"] = "Name,Config,Result,Worker,Duration,Job"
	head["junit"] = "<testsuites><testsuite name=\"all\">"; tail["junit"] = "</testsuite></testsuites>"
	head["tap"] = "1.." count
	head["lit"] = "-- Testing: " count " tests, 8 workers --"
	head["lit-json"] = "{\"__version__\": [18, 0, 0], \"tests\": ["; tail["lit-json"] = tail["gbench"] = "]}"
	head["gbench"] = "{\"context\": {}, \"benchmarks\": ["
	head["samples"] = "name,shape,duration_us"
	tail["gotest"] = "{\"Action\":\"fail\",\"Package\":\"example.com/p\"}"
	if (format in head) print head[format]
	for (i = 0; i < count; i++) {
		if (format == "dejagnu") dejagnu(i)
		else if (format == "csv") csv(i)
		else if (format == "ndjson") ndjson(i)
		else if (format == "wide") wide(i)
		else if (format == "junit") junit(i)
		else if (format == "tap") tap(i)
		else if (format == "lit") lit(i)
		else if (format == "lit-json") lit_json(i)
		else if (format == "deqp") deqp(i)
		else if (format == "faildb") faildb(i)
		else if (format == "gotest") gotest(i)
		else if (format == "gobench") gobench(i)
		else if (format == "gbench") gbench(i)
		else samples(i)
	}
	if (format in tail) print tail[format]
}
