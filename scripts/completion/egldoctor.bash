# shellcheck shell=bash
# Completion for egldoctor(1).

_egldoctor() {
	local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words=
	local probing="--device --timeout" writing="--json --output"
	local requiring="$probing --require --api --gl-version --min-gpus --verbose"
	local reporting="$writing --format --redact"

	case ${COMP_WORDS[COMP_CWORD - 1]} in
	--require) words="render gpu compute interop zero-copy" ;;
	--format) words="text json junit prometheus line markdown" ;;
	--api) words="gl gles" ;;
	--output | --device | --timeout | --gl-version | --min-gpus | --get | --has | --) return ;;
	*)
		case $command in
		explain) words=$("$1" explain | cut -d ' ' -f 1) ;;
		recipe) words="gl-sharing opaque-fd dma-buf egl-image glx cuda-gl host-copy" ;;
		devices) words="$probing $writing --redact" ;;
		info) words="$probing $writing --get --has" ;;
		routes) words="$probing $writing" ;;
		env | exec) words=$requiring ;;
		show) [[ $word != -* ]] || words="$reporting --verbose" ;;
		diff) [[ $word != -* ]] || words=$writing ;;
		fleet) [[ $word != -* ]] || words="$writing --verbose" ;;
		*) words="$requiring $reporting --help --version" ;;
		esac
		if [ "$COMP_CWORD" = 1 ] && [[ $word != -* ]]; then
			words="check explain devices info env exec routes recipe show diff fleet schema"
		fi
		;;
	esac
	# In a list, complete what follows the last comma.
	mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$words" -- "${word##*,}")
}

complete -o default -F _egldoctor egldoctor
