#compdef cuda-tidy
# Completes cuda-tidy's options, formats and checks, as the program lists them.

local line name action
local -a help specs formats checks match mbegin mend
help=(${(f)"$(_call_program options $words[1] --help)"})
formats=(${help[${help[(i)*--output-format=*]},-1]})
formats=(${${${(M)formats:# #=*}#*=}%% *})
checks=(${${${(f)"$(_call_program checks $words[1] --list-checks --config='{}' --checks='\*')"}:1}// /})

for line in $help; do
  [[ $line =~ '^ +(--?[a-z][a-z-]*)([= ]<([^>]*)>)? +- (.*)' ]] || continue
  name=$match[1]
  case $name:$match[3] in
    *:) action= ;;
    --output-format:*) action=":format:($formats)" ;;
    *:check) action=":check:($checks)" ;;
    *:globs) action=":check:_sequence compadd - $checks" ;;
    *:folder) action=':folder:_files -/' ;;
    *:(file|glob)) action=':file:_files' ;;
    *) action=":$match[3]: " ;;
  esac
  [[ -n $action && $name == --* ]] && name+==
  specs+=("*${name}[${match[4]//[][]/}]$action")
done
_arguments $specs '*:file:_files'
