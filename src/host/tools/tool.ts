import path from "node:path"
import type { Generation } from "../../contract/plugins.ts"
import { isWithin } from "../../platform/folders.ts"
import type { Need } from "../permissions.ts"
import type { World } from "../world.ts"

export interface ShellRun {
  command: string
  cwd: string
  timeout: number
  shell: string
  env: NodeJS.ProcessEnv
}

export interface Delegation {
  agent: string
  description: string
  prompt: string
  sessionID?: string
}

/** What a built-in tool needs from the host that runs it. */
export interface ToolCall {
  world: World
  sessionID: string
  signal: AbortSignal
  /** Resolves if the rules, the plugins or the user allow it. */
  ask(need: Need): Promise<void>
  /** Lets plugins change a shell run in place. */
  prepareShell(run: ShellRun): Promise<unknown>
  /** Runs a child session, and returns its id and its answer. */
  delegate(task: Delegation): Promise<{ id: string; text: string }>
  /** Sends an event that only OpenCode 1 has. */
  publish?(type: string, properties: object): void
}

export interface Result {
  /** OpenCode 1 has one text. OpenCode 2 may have several. */
  texts: string[]
  /** What OpenCode 2 hands to a script in code mode. */
  output?: unknown
  metadata?: Record<string, unknown>
}

type JsonType = "string" | "integer" | "boolean" | "array"

/** A built-in tool, with OpenCode 2's name and arguments. */
export interface Builtin<Args = never> {
  name: string
  description: string
  required: Record<string, JsonType>
  optional?: Record<string, JsonType>
  only?: Generation
  run(args: Args, call: ToolCall): Promise<Result>
}

export const onHost = <Value>({ world }: ToolCall, choices: Record<Generation, Value>): Value => choices[world.as]

/** Resolves a tool's path, asks if it lies outside the project, and gives the name that rules match. */
export async function locate(
  given: string,
  call: ToolCall,
  isFolder = false,
): Promise<{ file: string; resource: string }> {
  const { as, directory, worktree, env } = call.world
  const file = path.resolve(directory, as === "v2" ? given.replace(/^~(?=\/|$)/, () => env.HOME ?? "~") : given)
  const isIn = (folder: string): boolean => path.dirname(folder) !== folder && isWithin(folder, file)
  const outside = !isIn(directory) && !isIn(worktree)
  if (outside) {
    const resources = [path.join(isFolder ? file : path.dirname(file), "*")]
    await call.ask({ action: "external_directory", resources, save: resources })
  }
  return {
    file,
    resource: onHost(call, { v1: path.relative(worktree, file), v2: outside ? file : path.relative(directory, file) }),
  }
}
