# Finds the commands that a page shows, and runs them among the samples.
# shellcheck shell=bash

# as_read PAGE: a Markdown file as it is, or a man page as a reader sees it.
as_read() {
	case $1 in
	*.md) cat "$1" ;;
	*) mandoc -Tascii -Owidth=1000 "$1" | sed 's/.\x08//g' ;;
	esac
}

is_unfinished() {
	[[ $1 == *\\ ]] || ! bash -n <<<"$1" 2>/dev/null
}

# split_commands PAGE DIR: writes each command that follows `$ ` to DIR/N.command. In Markdown, the
# lines from there to the next command or the end of the block are its output, in DIR/N.shown.
split_commands() {
	local line command='' count=100 showing=''

	mkdir -p "$2"
	while IFS= read -r line; do
		if [ -n "$command" ]; then
			command+=$'\n'$line
		elif [[ $line =~ ^\ *\$\ (.*) ]]; then
			command=${BASH_REMATCH[1]} count=$((count + 1))
		elif [[ $line == '```'* ]]; then
			showing=''
		elif [ -n "$showing" ]; then
			printf '%s\n' "$line" >>"$2/$count.shown"
		fi
		if [ -n "$command" ] && ! is_unfinished "$command"; then
			printf '%s\n' "$command" >"$2/$count.command"
			command=''
			[[ $1 != *.md ]] || showing=yes
		fi
	done < <(as_read "$1")
	[ -z "$command" ] || fail "a command never ends: $command"
}

# run_commands PAGE FOLDER: runs them in order, among the samples of a copy of examples/ in FOLDER.
# Status 1 is "found", and 141 a pipe that head closed.
# shellcheck disable=SC2154 # bats sets status, output and stderr
run_commands() {
	local file

	split_commands "$ROOT/$1" "$2/commands"
	cp -R "$ROOT/examples" "$2"
	chmod -R u+w "$2/examples"
	rm "$2/examples/freq.svg" # which the README draws again
	cd "$2/examples/samples" || return
	assert [ -e "$2/commands/101.command" ]
	for file in "$2"/commands/*.command; do
		echo "$1: $(<"$file")"
		COLUMNS=100 HOME=$2 run --separate-stderr bash -o pipefail "$file" </dev/null
		[[ $status == @(0|1|141) ]] || fail "status $status: $stderr"
		[[ $stderr != *@(No such file|not found|see --help|Sanitizer)* ]] || fail "$stderr"
		[ ! -e "${file%.*}.shown" ] || assert_output "$(<"${file%.*}.shown")"
	done
}
