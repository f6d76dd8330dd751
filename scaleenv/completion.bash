# shellcheck shell=bash
# Completes scaleenv's options and their values, and then the command.

_scaleenv_completion() {
  # bash cuts words at =, so they are taken from the line.
  local line=${COMP_LINE:0:COMP_POINT} word words choices earlier='' place
  word=${line##* }
  read -r -a words <<<"${line%"$word"}"
  for ((place = 1; place < ${#words[@]}; ++place)); do
    [[ ${words[place]} == -* ]] && continue
    if declare -F _command_offset >/dev/null; then
      for ((earlier = 1; earlier < COMP_CWORD; ++earlier)); do
        [[ ${COMP_WORDS[earlier]} == "${words[place]}" && ${COMP_WORDS[earlier - 1]} != = ]] && break
      done
      _command_offset "$earlier"
    fi
    return
  done

  case $word in
    --exceptions=*) choices='off throw print' ;;
    --device=*) choices='@SCALE_DEVICE@' ;;
    --registry=*) choices='@SCALE_REGISTRY@' ;;
    --interop=*) choices='@SCALE_INTEROP@' ;;
    --log=*) choices='@SCALE_LOG@' ;;
    --target=*) choices='host @AMD_TARGETS@' ;;
    --at=*) mapfile -t COMPREPLY < <(compgen -d -- "${word#*=}") && return ;;
    --trace=*) mapfile -t COMPREPLY < <(compgen -f -- "${word#*=}") && return ;;
    -*) choices='--exceptions= --detect-leaks --device= --require-device --registry= --strict --target= --interop= --log= --at=
      --trace= --profile --print --help --version' ;;
    *) mapfile -t COMPREPLY < <(compgen -c -- "$word") && return ;;
  esac
  word=${word#*=}
  [[ $word != *,* ]] || earlier=${word%,*},
  mapfile -t COMPREPLY < <(compgen -P "$earlier" -W "$choices" -- "${word##*,}")
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null || true; fi
}

complete -o default -F _scaleenv_completion scaleenv
