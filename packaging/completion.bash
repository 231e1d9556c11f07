# shellcheck shell=bash
# Completes cuda-tidy's options, formats and checks, as the program lists them.

_cuda_tidy() {
  local line=${COMP_LINE:0:COMP_POINT}
  local word=${line##*[[:space:]]} choices
  local value=${word##*[=,]} kept=
  case $word in
    --checks=* | --warnings-as-errors=* | --explain=*)
      choices=$("$1" --list-checks --config='{}' --checks='*' | sed -n 's/^ \+//p')
      value=${value#-}
      kept=${word#*=}
      kept=${kept%"$value"}
      ;;
    --output-format=*) choices=$("$1" --help | sed -n '/^ *--output-format/,/^ *--[^o]/s/^ *=\([a-z]*\).*/\1/p') ;;
    -*=*) return ;;
    -*) choices=$("$1" --help | sed -n 's/^ *\(--\?[a-z][a-z-]*=\?\).*/\1/p') ;;
    *) return ;;
  esac
  mapfile -t COMPREPLY < <(compgen -P "$kept" -W "$choices" -- "$value")
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace
}

complete -o default -F _cuda_tidy cuda-tidy
