#compdef tc-parse tc-freqhist plog-extract ms-metrics regress-diff
# zsh completion for the diagpipe tools, which list the candidates themselves.

local lines option=${PREFIX%%=*}
local -a before=("${(@Q)words[2,CURRENT-1]}") candidates

compset -P 1 '--[^=]#=' && before+=("$option")
if lines=$(${~words[1]} --complete "${before[@]}" "$PREFIX" 2>/dev/null); then
	candidates=(${(f)${${lines//:/\\:}//$'\t'/:}})
	_describe value candidates
else
	_files
fi
