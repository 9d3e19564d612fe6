import { Command } from "commander"
import { COMMANDS, USAGE_ERROR } from "./commands.ts"

/** A module in commands/. */
export interface CommandModule {
  define(command: Command): void
}

export function commandOf(name: string, module: CommandModule): Command {
  const command = new Command(`plugspan ${name}`)
    .description(COMMANDS[name] ?? "")
    .exitOverride(({ exitCode }) => process.exit(exitCode && USAGE_ERROR))
  module.define(command)
  return command
}
