# For the suites of regress-diff.
# shellcheck shell=bash disable=SC2034,SC2154 # the suites use these names, and bats sets those

MADE_UP=$FIXTURES/regress

# rows COLUMNS ARGUMENT...: those columns, between bars, with the tool's own exit status.
rows() {
	set -o pipefail
	regress-diff -f tsv --no-header -c "$@" | tr '\t' '|'
}

# gives STATUS COLUMNS ARGUMENT...: asserts the status, no message, and the rows that are on stdin.
gives() {
	local expected
	expected=$(cat)
	run --separate-stderr rows "${@:2}"
	assert_equal "$stderr" ''
	assert_equal "$output" "$expected"
	assert_equal "$status" "$1"
}

# reads COLUMNS ARGUMENT...: the same for the results that an input holds.
reads() {
	gives 0 "$1" -r results "${@:2}"
}

# results FILE NAME=STATUS...: writes a table.
results() {
	printf '%s\n' test=status "${@:2}" | tr '=' , >"$1"
}

# samples FILE NAME VALUE...: adds to a table with the columns `name` and `us`.
samples() {
	local value
	[ -e "$1" ] || echo name,us >"$1"
	for value in "${@:3}"; do echo "$2,$value"; done >>"$1"
}

# append REV NAME=STATUS...: adds a run to the file `history`, with the options in $TAGS.
append() {
	results run.csv "${@:2}"
	# shellcheck disable=SC2086 # a list of words
	regress-diff -r results --tag "rev=$1" ${TAGS:-} run.csv >>history
}
