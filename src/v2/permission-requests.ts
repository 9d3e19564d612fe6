// What OpenCode 2's built-in tools ask permission for.
import os from "node:os"
import path from "node:path"
import { isWithin } from "../platform/folders.ts"
import { filesChangedBy } from "../translate/touched-files.ts"
import type { V2Host } from "./host.ts"
import { type SimpleCommand, simpleCommands } from "./shell-commands.ts"
import { unquoted } from "./shell-words.ts"

export interface PermissionRequest {
  action: string
  resources: string[]
  metadata?: Record<string, unknown>
}

type Location = V2Host["location"]
type Input = Record<string, unknown>

/** They change only the shell's own state, and need no permission. */
const DECLARATIONS = new Set(["export", "declare", "typeset", "readonly", "local", "unset"])
const FOLDER_CHANGES = new Set(["cd", "chdir", "pushd", "popd"])
const RESOURCE_ARGUMENT: Record<string, string> = {
  glob: "pattern",
  grep: "pattern",
  webfetch: "url",
  websearch: "query",
  skill: "id",
  subagent: "agent",
}

/** Whether the word's text says which folder it means. `-` is the previous one, and `~name` a user's. */
const isLiteral = (word: string): boolean => !/[$`*?[{(]|^-$|^~[^/]/.test(word)

function isAsked({ words: [name = "", ...args], plain }: SimpleCommand): boolean {
  return FOLDER_CHANGES.has(unquoted(name)) ? !args.every(isLiteral) : !(plain && DECLARATIONS.has(name))
}

/** The folders that a command changes to. */
function foldersOf({ words }: SimpleCommand): string[] {
  const from = words.findIndex((word) => !/^(builtin|command|--?p?)$/.test(word))
  const [name = "", ...args] = words.slice(from)
  if (!FOLDER_CHANGES.has(unquoted(name))) return []
  if (args.length === 0 && name === "cd") return ["~"]
  return args.filter((word) => isLiteral(word) && !word.startsWith("-")).map(unquoted)
}

const resourcesOf = (commands: SimpleCommand[]): string[] => commands.filter(isAsked).map(({ text }) => text)

/** The simple commands of a script that need permission. */
export const commandsIn = (script: string): string[] => resourcesOf(simpleCommands(script))

function place(
  file: unknown,
  { directory, project }: Location,
  from = directory,
): { absolute: string; resource: string; outside: boolean } {
  const absolute = path.resolve(
    from,
    String(file ?? ".").replace(/^~(?=\/|$)/, () => os.homedir()),
  )
  const outside = !isWithin(directory, absolute) && !isWithin(project.directory, absolute)
  return { absolute, outside, resource: outside ? absolute : path.relative(directory, absolute) || "." }
}

function external(folders: string[]): PermissionRequest[] {
  return folders.length > 0
    ? [{ action: "external_directory", resources: [...new Set(folders)].map((folder) => path.join(folder, "*")) }]
    : []
}

function onFiles(action: string, files: unknown[], location: Location): PermissionRequest[] {
  const places = files.map((file) => place(file, location))
  const folders = places.filter(({ outside }) => outside).map(({ absolute }) => path.dirname(absolute))
  return [...external(folders), { action, resources: [...new Set(places.map(({ resource }) => resource))] }]
}

function inFolders(folders: unknown[], location: Location, from?: string): PermissionRequest[] {
  const places = folders.map((folder) => place(folder, location, from))
  return external(places.filter(({ outside }) => outside).map(({ absolute }) => absolute))
}

function onShell({ command, workdir }: Input, location: Location): PermissionRequest[] {
  const commands = simpleCommands(String(command))
  const resources = resourcesOf(commands)
  const asked = inFolders([".", ...commands.flatMap(foldersOf)], location, place(workdir, location).absolute)
  return resources.length > 0 ? [...asked, { action: "shell", resources }] : asked
}

/** The requests of one call, in the order that they are made. Any tool that is not built in counts as an MCP tool. */
export function permissionRequests(tool: string, input: Input, location: Location): PermissionRequest[] {
  switch (tool) {
    case "read":
      return onFiles("read", [input.path], location)
    case "write":
    case "edit":
    case "patch":
      return onFiles("edit", filesChangedBy(tool, input), location)
    case "shell":
      return onShell(input, location)
  }
  if (!Object.hasOwn(RESOURCE_ARGUMENT, tool)) return [{ action: tool, resources: ["*"], metadata: { input } }]
  const request = { action: tool, resources: [String(input[RESOURCE_ARGUMENT[tool] as string])], metadata: input }
  return tool === "glob" || tool === "grep" ? [...inFolders([input.path], location), request] : [request]
}
