// What OpenCode 2's built-in tools ask permission for.
import os from "node:os"
import path from "node:path"
import { type Command, parse } from "unbash"
import { filesChangedBy } from "../translate/touched-files.ts"
import type { V2Host } from "./host.ts"

export interface PermissionRequest {
  action: string
  resources: string[]
  metadata?: Record<string, unknown>
}

type Location = V2Host["location"]
type Input = Record<string, unknown>

/** They change only the shell's own state, and need no permission. */
const UNASKED = new Set(["cd", "pushd", "popd", "export", "declare", "typeset", "readonly", "local", "unset"])
const RESOURCE_ARGUMENT: Record<string, string> = {
  glob: "pattern",
  grep: "pattern",
  webfetch: "url",
  websearch: "query",
  skill: "id",
  subagent: "agent",
}

/** Each simple command of a script, those in substitutions included. */
export function commandsIn(script: string): string[] {
  const commands = new Set<string>()
  function visit(node: unknown, source: string): void {
    if (typeof node !== "object" || node === null) return
    // Some members are lazy, and only listed by toJSON.
    const members = (node as { toJSON?(): object }).toJSON?.() ?? node
    const { type, name, pos, end, source: own = source } = members as Command & { source?: string }
    if (type === "Command" && name && !UNASKED.has(name.value)) commands.add(own.slice(pos, end))
    for (const member of Object.values(members)) visit(member, own)
    // A redirection writes to a file even where no command is named.
    if (type === "Command" && name) return
    for (const redirect of (node as Partial<Command>).redirects ?? [])
      commands.add(own.slice(redirect.pos, redirect.end))
  }
  const tree = parse(script)
  visit(tree, script)
  return tree.errors?.length ? [...commands.add(script)] : [...commands]
}

const contains = (folder: string, file: string): boolean => file === folder || file.startsWith(folder + path.sep)

function place(
  file: unknown,
  { directory, project }: Location,
): { absolute: string; resource: string; outside: boolean } {
  const absolute = path.resolve(
    directory,
    String(file ?? ".").replace(/^~(?=\/|$)/, () => os.homedir()),
  )
  const outside = !contains(directory, absolute) && !contains(project.directory, absolute)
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

function inFolder(folder: unknown, location: Location): PermissionRequest[] {
  const { absolute, outside } = place(folder, location)
  return external(outside ? [absolute] : [])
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
    case "shell": {
      const resources = commandsIn(String(input.command))
      return [...inFolder(input.workdir, location), ...(resources.length > 0 ? [{ action: "shell", resources }] : [])]
    }
  }
  if (!Object.hasOwn(RESOURCE_ARGUMENT, tool)) return [{ action: tool, resources: ["*"], metadata: { input } }]
  const request = { action: tool, resources: [String(input[RESOURCE_ARGUMENT[tool] as string])], metadata: input }
  return tool === "glob" || tool === "grep" ? [...inFolder(input.path, location), request] : [request]
}
