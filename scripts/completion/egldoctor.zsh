#compdef egldoctor

local -a probing requiring writing reporting
local command=check
probing=('--device[select one GPU]:selector:' '--timeout[limit for one driver call]:seconds:')
requiring=($probing '--verbose[show every call]'
	'--require[capabilities that must pass]:capability:_sequence compadd - render gpu compute interop zero-copy'
	'--api[count only this API]:api:(gl gles)' '--gl-version[least GL version]:version:'
	'--min-gpus[least number of GPUs]:count:')
writing=('--json[write JSON]' '--output[replace a file]:file:_files')
reporting=($writing '--format[output format]:format:(text json junit prometheus line markdown)'
	'--redact[leave out names and UUIDs]')

if [[ $words[2] != -* ]]; then
	if ((CURRENT == 2)); then
		compadd check explain devices info env exec routes recipe show diff fleet schema
		return
	fi
	command=$words[2]
	shift words
	((CURRENT--))
fi

case $command in
check) _arguments $requiring $reporting '--help[print help]' '--version[print the version]' ;;
explain) compadd ${${(f)"$(egldoctor explain)"}%% *} ;;
devices) _arguments $probing $writing '--redact[leave out UUIDs]' ;;
info) _arguments $probing $writing '--get[print one property]:property:' '--has[test an extension]:extension:' ;;
env) _arguments $requiring ;;
exec) _arguments -S $requiring '*::command:_normal' ;;
routes) _arguments $probing $writing ;;
recipe) compadd gl-sharing opaque-fd dma-buf egl-image glx cuda-gl host-copy ;;
show) _arguments $reporting '--verbose[show every call]' ':report:_files' ;;
diff) _arguments $writing ':old report:_files' ':new report:_files' ;;
fleet) _arguments $writing '--verbose[name every host]' '*:report:_files' ;;
esac
