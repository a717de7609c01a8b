# The man pages against the tools' tables of options, reports and columns.

load ../common
load commands

mapfile -t TOOLS < <(basename -s .1 "$ROOT"/man/*.1)

# help_part TOOL TITLE: the lines of --help under that title.
help_part() {
	"$1" --help | sed -n "/^$2/,/^\$/p" | sed 1d
}

long_options() {
	grep -oP '(?<![\w-])--[a-z][a-z-]*' | sort -u
}

candidates() {
	"$1" --complete "${@:2}" | cut -f 1
}

# lacks PAGE: those words of stdin that the page does not hold before its examples.
lacks() {
	as_read "$ROOT/man/$1" | sed '/^EXAMPLES/,$d' | grep -oP '[\w-]+' | sort -u >words
	sort -u | comm -23 - words | sed "s/^/$1 lacks /"
}

@test "every option is in its page" {
	for tool in "${TOOLS[@]}"; do
		help_part "$tool" 'Options:' | cut -c 1-26 | long_options >own
		assert [ -s own ]
		run lacks "$tool.1" <own
		assert_output ''
	done
	help_part tc-parse 'Options of every' | cut -c 1-26 | long_options >shared
	candidates tc-parse -f '' >>shared
	assert grep -qx -e --jq shared
	run lacks diagpipe.7 <shared
	assert_output ''
}

@test "every option that a page lists is one that its tool has" {
	for page in "${TOOLS[@]/%/.1}" diagpipe.7; do
		tool=${page%.1}
		{ candidates "${tool/diagpipe.7/tc-parse}" - && echo --complete; } | sort >known
		grep '^\.It .*Fl ' "$ROOT/man/$page" | sed -E 's/\\-/-/g; s/Fl (Fl |-)/--/g' | long_options >listed
		assert [ -s listed ]
		run comm -13 known listed
		assert_output ''
	done
}

@test "every report and column is in its page" {
	for tool in "${TOOLS[@]}"; do
		candidates "$tool" -r '' >names
		assert [ -s names ]
		for report in $(<names); do
			"$tool" -r "$report" --list-columns | cut -d ' ' -f 1 >>names
		done
		run lacks "$tool.1" <names
		assert_output ''
	done
}

@test "the pages are clean mdoc, with an exit status and examples" {
	cd "$ROOT/man" # where the pages find each other
	cleanly mandoc -Tlint ./*
	assert_output ''
	run grep -L '^.Sh EXIT STATUS' ./*
	assert_output ''
	run grep -L '^.Sh EXAMPLES' ./*
	assert_output ''
}

@test "the README and the completions name every tool, and the changelog the version" {
	for source in "$ROOT"/bin/*.c; do
		tool=$(basename "$source" .c)
		assert [ -z "$(grep -L -e "$tool" "$ROOT"/{README.md,completions/*,man/diagpipe.7})" ]
	done
	assert grep -q "^## $(tc-parse -V | cut -d ' ' -f 3)" "$ROOT/CHANGELOG.md"
}
