import type { Command, Option } from "commander"

export interface OptionSpec {
  /** Its spellings, such as `-g` and `--global`. */
  flags: string[]
  description: string
  takesValue: boolean
  choices: readonly string[]
}

/** A command as a shell needs to know it. */
export interface CommandSpec {
  name: string
  description: string
  options: OptionSpec[]
  /** What its arguments can be: these words, or else files. */
  words: string[]
  takesFiles: boolean
}

function optionSpec(option: Option): OptionSpec {
  const flags = [option.short, option.long].filter((flag) => flag !== undefined)
  return { flags, description: option.description, takesValue: option.required, choices: option.argChoices ?? [] }
}

export function commandSpec(name: string, command: Command): CommandSpec {
  const help = command.createHelp()
  const { registeredArguments: args, commands } = command
  const options = [command, ...commands].flatMap((each) => help.visibleOptions(each))
  return {
    name,
    description: command.description(),
    options: [...new Map(options.map((option) => [option.long, optionSpec(option)])).values()],
    words: [...commands.map((each) => each.name()), ...args.flatMap(({ argChoices }) => argChoices ?? [])],
    takesFiles: args.some(({ argChoices }) => !argChoices),
  }
}
