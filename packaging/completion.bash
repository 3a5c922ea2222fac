# shellcheck shell=bash
# Completion for fourfold. Commands, options and their choices are read from the program's help.

# usage: _fourfold_offer WORD CANDIDATES
_fourfold_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1")
}

# usage: _fourfold PROGRAM WORD WORD_BEFORE
# Where it offers nothing, the shell completes the names of files.
_fourfold() {
    local program=${1/#\~/$HOME} word=$2 before=$3
    local typed="${COMP_WORDS[*]:1:COMP_CWORD-1} " command next="" options value
    typed=${typed# }
    COMPREPLY=()
    while read -r command; do
        if [[ $typed == "$command "* ]]; then
            break
        elif [[ $command == "$typed"* ]]; then
            command=${command#"$typed"}
            next+=" ${command%% *}"
        fi
    done < <("$program" --help 2>/dev/null | sed -n '/^Commands:$/,/^$/s/^  \([^A-Z]*[^A-Z ]\).*/\1/p')
    if [[ ! $command ]]; then
        [[ $typed || $word != -* ]] || next="--help --version"
        _fourfold_offer "$word" "$next"
        return
    fi

    # shellcheck disable=SC2086 # a command may be several words
    options=$("$program" $command --help 2>/dev/null |
        sed -En '/^Options:$/,/^$/s/^  (--[^ ]+( [^ ]+)?).*/\1/p')
    value=$(awk -v option="$before" '$1 == option {print $2}' <<<"$options")
    if [[ $value == *[a-z\|]* ]]; then # choices; any other value is one word in capitals
        _fourfold_offer "$word" "${value//|/ }"
    elif [[ ! $value && $word == -* ]]; then
        _fourfold_offer "$word" "--help $(cut -d ' ' -f 1 <<<"$options")"
    fi
}

complete -o default -F _fourfold fourfold
