# bash completion for the diagpipe tools, which list the candidates themselves.
# shellcheck shell=bash

_diagpipe() {
	local lines words=("${COMP_WORDS[@]:1:COMP_CWORD}")

	[[ ${words[-1]} != = ]] || words+=('')
	if lines=$("${1/#\~/$HOME}" --complete "${words[@]}" 2>/dev/null); then
		mapfile -t COMPREPLY < <(printf '%s' "$lines" | cut -f 1)
	else
		compopt -o default 2>/dev/null
	fi
}

complete -F _diagpipe tc-parse tc-freqhist plog-extract ms-metrics regress-diff
