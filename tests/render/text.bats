# Users' text stays text in a terminal, Markdown, HTML and SVG. Other programs do the reading back.

load ../common

# shellcheck disable=SC1003,SC2016 # they are meant as written
NAMES=(
	'<script>alert(1)</script>' '<img src=x onerror=alert(1)>' '"><b>&amp;&#27;' ']]><!--'
	'a|b \| c' '*bold* _it_ ~~gone~~ `code`' '[link](http://example.invalid) ![x](y)'
	'www.example.invalid' 'ends in \' '$x^2$' '# 1. - +' '日本語 é'
)

# A trace with a marker, and a thermal zone, of each name.
setup() {
	common_setup
	for name in "${NAMES[@]}"; do
		printf 'sh-1 [000] 1.000000: tracing_mark_write: %s\n' "$name"
	done >markers.txt
	printf '%s\n' "${NAMES[@]}" | jq -Rc '(1, 2) as $ts | {$ts, cpu: 0, pid: 1, comm: "sh",
		event: "thermal_temperature", fields: {thermal_zone: ., id: input_line_number, temp: 50000}}' \
		>zones.ndjson
}

# texts XPATH FILE: the text of each node, a line each.
texts() {
	local count i
	count=$(xmllint --xpath "count($1)" "$2")
	for ((i = 1; i <= count; i++)); do
		printf '%s\n' "$(xmllint --xpath "string(($1)[$i])" "$2")"
	done
}

from_markdown() {
	command -v cmark-gfm >/dev/null || skip 'cmark-gfm is not installed'
	{ echo '<body>' && cmark-gfm --unsafe -e table -e strikethrough -e autolink "$1" && echo '</body>'; } \
		>"$2"
}

@test "HTML cells and names read back as they were written" {
	tc-parse -c text -o page.html markers.txt
	assert_equal "$(texts //td page.html)" "$(printf '%s\n' "${NAMES[@]}")"
	assert_equal "$(xmllint --xpath 'count(//td/* | //script | //@src | //@href)' page.html)" 0

	tc-parse --jq '{"<i>&": 1}' -o page.html markers.txt
	assert_equal "$(texts //th page.html)" '<i>&'
}

@test "Markdown cells and names read back as they were written" {
	tc-parse --jq '{"*a|b*": .text, cpu}' -o page.md markers.txt
	from_markdown page.md page.xml
	assert_equal "$(texts '//td[1]' page.xml)" "$(printf '%s\n' "${NAMES[@]}")"
	assert_equal "$(texts //th page.xml)" $'*a|b*\ncpu'
	assert_equal "$(xmllint --xpath 'count(//td/*)' page.xml)" 0
}

@test "names in a chart are text, alone and in a page" {
	for format in svg html; do
		tc-freqhist -r temp -f $format zones.ndjson >chart
		run texts '//*[local-name() = "text"]' chart
		for name in "${NAMES[@]:0:4}" '日本語 é'; do
			assert_line "$name"
		done
		assert_equal "$(xmllint --xpath 'count(//script | //img | //*[local-name() = "text"]/* |
			//@*[starts-with(name(), "on")])' chart)" 0
	done
}

@test "no format passes on a control character, a change of direction or a bad byte" {
	printf 'sh-1 [000] 1.0: tracing_mark_write: a\e]0;title\a b\b\xc2\x9b2J \xe2\x80\xae \xff \xef\xbf\xbe z\n' \
		>controls.txt
	for format in table markdown html; do
		tc-parse -c text -f $format controls.txt >page.$format
		assert grep -q ' z' page.$format
		refute env LC_ALL=C grep -aqP '[\x00-\x09\x0b-\x1f\x7f\xff]|\xc2[\x80-\x9f]|\xe2\x80\xae' page.$format
	done
	xmllint --noout page.html
}

@test "a line break in a value does not break its row" {
	for format in table markdown; do
		cleanly tc-parse --jq '{text: "a\nb\r\nc"}' -f $format --no-header markers.txt
		assert_equal "${#lines[@]}" "${#NAMES[@]}"
	done
}
