// Each passes the words up to the cursor, unevaluated, to `__complete`, which prints a line of "word<TAB>description"
// for each suggestion. With none, the shell completes file names.

const bash = `_bridge_harness() {
  COMPREPLY=($(bridge-harness __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2> /dev/null | cut -f1))
}
complete -o default -F _bridge_harness bridge-harness`;

const zsh = `#compdef bridge-harness
_bridge-harness() {
  local -a found
  found=(\${(f)"$(bridge-harness __complete -- "\${(@)words[2,CURRENT-1]}" "$PREFIX" 2> /dev/null)"})
  found=(\${\${found%$'\\t'}/$'\\t'/:})
  if (( $#found )); then _describe bridge-harness found; else _files; fi
}
if [[ $funcstack[1] == _bridge-harness ]]; then _bridge-harness; else compdef _bridge-harness bridge-harness; fi`;

const fish = `function __bridge_harness
  set -l current (commandline -ct)
  set -l found (bridge-harness __complete -- (commandline -opc)[2..] "$current" 2> /dev/null)
  if set -q found[1]; string join \\n -- $found; else; __fish_complete_path "$current"; end
end
complete -c bridge-harness -f -a '(__bridge_harness)'`;

export const scripts: Record<"bash" | "zsh" | "fish", string> = { bash, zsh, fish };
