import { pathToFileURL } from "node:url"
import { Command } from "commander"
import { entryFile } from "../platform/package.ts"
import { COMMANDS, USAGE_ERROR } from "./commands.ts"

export async function loadCommand(name: string): Promise<Command> {
  const module = (await import(pathToFileURL(entryFile(`cli/commands/${name}`)).href)) as {
    define(command: Command): void
  }
  const command = new Command(`plugspan ${name}`)
    .description(COMMANDS[name] ?? "")
    .exitOverride(({ exitCode }) => process.exit(exitCode && USAGE_ERROR))
  module.define(command)
  return command
}
