# The completion scripts, in their shells.

load ../common

# in_bash WORD...: the candidates for the last word, as bash has split the line.
in_bash() {
	bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
		compopt() { echo files; }
		_diagpipe "$1"
		[ ${#COMPREPLY[@]} = 0 ] || echo "${COMPREPLY[*]}"' "$ROOT/completions/diagpipe.bash" "$@"
}

# in_zsh TEXT: the line after typing that and a tab in an interactive zsh.
in_zsh() {
	mkdir -p functions
	cp "$ROOT/completions/diagpipe.zsh" functions/_diagpipe
	cat >.zshrc <<-'END'
		fpath=($PWD/functions $fpath)
		autoload -U compinit && compinit -u -D
		keep() { print -r -- "$BUFFER" >line; BUFFER=exit; zle accept-line }
		zle -N keep && bindkey -e && bindkey '^K' keep
		PS1=ready
	END
	# shellcheck disable=SC2016 # for zsh
	ZDOTDIR=$PWD TERM=xterm timeout 60 zsh -fc 'zmodload zsh/zpty; zpty shell zsh -di
		zpty -r shell seen "*ready*"; zpty -wn shell "$1"$'\''\t\v'\''
		zpty -r shell >/dev/null; true' - "$1" 3>&-
	cat line
}

@test "bash completes options, reports, formats and choices" {
	assert_equal "$(in_bash tc-parse --rel)" --relative
	assert_equal "$(in_bash tc-parse -r co)" counts
	assert_equal "$(in_bash tc-parse --format = t)" 'tsv table'
	assert_equal "$(in_bash tc-parse --scope =)" 'sched power thermal'
}

@test "bash completes the columns of the report that was chosen" {
	assert_equal "$(in_bash tc-parse -r counts -c event,c)" event,count
	assert_equal "$(in_bash tc-parse -c ts,pi)" ts,pid
}

@test "bash completes files only where a file belongs" {
	assert_equal "$(in_bash tc-parse -q '')" files
	assert_equal "$(in_bash tc-parse -o '')" files
	assert_equal "$(in_bash tc-parse -e -r '')" files
	assert_equal "$(in_bash tc-parse --jq '')" ''
}

@test "zsh completes options, values and files" {
	touch some-trace.dat
	assert_equal "$(in_zsh 'tc-parse --rel')" 'tc-parse --relative '
	assert_equal "$(in_zsh 'tc-parse --report=co')" 'tc-parse --report=counts '
	assert_equal "$(in_zsh 'tc-parse -r counts -c event,c')" 'tc-parse -r counts -c event,count '
	assert_equal "$(in_zsh 'tc-parse some')" 'tc-parse some-trace.dat '
}
