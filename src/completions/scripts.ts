import type { CommandSpec, OptionSpec } from "./spec.ts"

/** Single quotes, in the form that bash, zsh and fish all read alike. */
function quote(text: string): string {
  return `'${text.replace(/['\\]/g, "'\\$&'")}'`
}

function bash(commands: readonly CommandSpec[]): string {
  const values = commands.flatMap(({ name, options }) =>
    options
      .filter(({ takesValue }) => takesValue)
      .map(
        ({ flags, choices }) =>
          `${flags.map((flag) => `${name}:${flag}`).join("|")}) words=${quote(choices.join(" "))} ;;`,
      ),
  )
  const flags = commands.map(
    ({ name, options }) => `${name}:*:-*) words=${quote(options.flatMap((option) => option.flags).join(" "))} ;;`,
  )
  const args = commands.map(({ name, words }) => `${name}:*) words=${quote(words.join(" "))} ;;`)
  return `_plugspan() {
  local current=\${COMP_WORDS[COMP_CWORD]} words=
  if ((COMP_CWORD == 1)); then
    words=${quote([...commands.map(({ name }) => name), "--help", "--version"].join(" "))}
  else
    case \${COMP_WORDS[1]}:\${COMP_WORDS[COMP_CWORD - 1]} in
      ${values.join("\n      ")}
      *) case \${COMP_WORDS[1]}::$current in
        ${[...flags, ...args].join("\n        ")}
      esac ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _plugspan plugspan`
}

function zsh(commands: readonly CommandSpec[]): string {
  const option = ({ flags, description, takesValue, choices }: OptionSpec): string[] => {
    const value = takesValue ? `:value:${choices.length > 0 ? `(${choices.join(" ")})` : "_files"}` : ""
    return flags.map((flag) => `*${flag}[${description.replace(/[\\[\]:]/g, "\\$&")}]${value}`)
  }
  const cases = commands.map(({ name, options, words, takesFiles }) => {
    const args = words.length > 0 ? [`*:argument:(${words.join(" ")})`] : takesFiles ? ["*:file:_files"] : []
    return `${name}) _arguments ${[...options.flatMap(option), ...args].map(quote).join(" \\\n      ")} ;;`
  })
  return `#compdef plugspan
_plugspan() {
  if ((CURRENT == 2)); then
    local -a commands=(
      ${commands.map(({ name, description }) => quote(`${name}:${description}`)).join("\n      ")}
    )
    _describe command commands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
    ${cases.join("\n    ")}
  esac
}
if [[ $funcstack[1] == _plugspan ]]; then _plugspan "$@"; else compdef _plugspan plugspan; fi`
}

function fish(commands: readonly CommandSpec[]): string {
  const lines = commands.flatMap(({ name, description, options, words, takesFiles }) => {
    const within = `-n ${quote(`__fish_seen_subcommand_from ${name}`)}`
    const option = ({ flags, description, takesValue, choices }: OptionSpec): string => {
      const names = flags.map((flag) => (flag.startsWith("--") ? `-l ${flag.slice(2)}` : `-s ${flag.slice(1)}`))
      const value = choices.length > 0 ? [`-x -a ${quote(choices.join(" "))}`] : takesValue ? ["-r -F"] : []
      return [within, ...names, ...value, `-d ${quote(description)}`].join(" ")
    }
    const args = words.length > 0 ? [`${within} -a ${quote(words.join(" "))}`] : takesFiles ? [`${within} -F`] : []
    return [`-n __fish_use_subcommand -a ${name} -d ${quote(description)}`, ...options.map(option), ...args]
  })
  return ["-f", ...lines].map((line) => `complete -c plugspan ${line}`).join("\n")
}

export const SCRIPTS = { bash, zsh, fish }
