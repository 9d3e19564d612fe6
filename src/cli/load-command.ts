import { pathToFileURL } from "node:url"
import type { Command } from "commander"
import { entryFile } from "../platform/package.ts"
import { type CommandModule, commandOf } from "./command.ts"

export async function loadCommand(name: string): Promise<Command> {
  return commandOf(name, (await import(pathToFileURL(entryFile(`cli/commands/${name}`)).href)) as CommandModule)
}
