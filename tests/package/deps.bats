# scripts/deps, with stand-ins for the package managers: nothing is installed.

load ../common

# system COMMAND...: makes a PATH on which only these stand-ins and a few utilities are found.
system() {
	mkdir path
	ln -s "$(command -v cat)" "$(command -v grep)" "$(command -v env)" path
	stand_in id 'echo 0'
	for command in "$@"; do
		stand_in "$command" "echo $command \"\$@\" >>'$PWD/calls'"
	done
}

stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"path/$1"
	chmod +x "path/$1"
}

deps() {
	PATH=$PWD/path "$ROOT/scripts/deps" "$@"
}

@test "apt is asked for what is missing, and for nothing else" {
	system apt-get
	stand_in dpkg-query 'case "$*" in *libjq-dev | *bats) ;; *) echo install ok installed ;; esac'
	cleanly deps install
	assert_regex "$(tail -n 1 calls)" '^apt-get install -y .*=[0-9]+ libjq-dev bats$'
}

@test "dnf is asked in its own names" {
	system dnf
	stand_in rpm 'case "$*" in *jq-devel | *zstd\)) exit 1 ;; esac'
	cleanly deps install
	assert_regex "$(<calls)" '^dnf install -y .* jq-devel pkgconfig\(libzstd\)$'
}

@test "the usual packages bring no server" {
	system apt-get
	stand_in dpkg-query false
	cleanly deps install
	refute grep -q server calls
}

@test "another system is told what to install" {
	system
	run deps install build
	assert_failure
	assert_output --regexp 'no apt-get or dnf.* libcsv-dev '
}

@test "a build without a library names its package" {
	system dnf pkg-config
	stand_in cc '[ "$*" = --version ] || ! grep -q csv.h'
	run deps check
	assert_failure
	assert_output $'Missing packages: libcsv-devel\nInstall them with: make deps'
}
