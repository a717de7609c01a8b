# examples/run-context, with stand-ins for a toolchain.

load ../common

setup() {
	common_setup
	mkdir path
	printf '#!/bin/sh\necho "my-c++ (Vendor 99.1-3) 12.10.0"; echo "built with 3.4"\n' >path/my-c++
	printf '#!/bin/sh\necho "no such option" >&2; exit 1\n' >path/mute
	chmod +x path/*
	PATH=$PWD/path:$PATH
}

@test "the host and each version become tags" {
	"$ROOT/examples/run-context" my-c++=12.9 >tags
	mapfile -t tags <tags
	cleanly tc-parse "${tags[@]}" -r info -f tsv --no-header -c host,kernel,my_cxx_version \
		"$ROOT/examples/samples/trace.dat"
	assert_output "$(uname -n)	$(uname -r)	12.10.0"
	cleanly "$ROOT/examples/run-context" my-c++=12.10.0
}

@test "a tool that is missing, too old or of no version is refused" {
	trouble 'no-such-cc is not installed' "$ROOT/examples/run-context" my-c++ no-such-cc
	assert_output ''
	trouble 'is 12.10.0, and must be 13 or later' "$ROOT/examples/run-context" my-c++=13
	trouble 'gives no version' "$ROOT/examples/run-context" mute
}
