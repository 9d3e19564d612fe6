// `create.before`. OpenCode 1 takes the command from one hook and the environment from a later one.
import path from "node:path"
import { quoted } from "../../contract/quoted.ts"
import { RecentMap } from "../../contract/recent.ts"
import type { Bridge } from "./bridge.ts"
import { callKey } from "./failures.ts"

type Environment = Record<string, string | undefined>
interface Launch {
  command: string
  cwd: string
  timeout: number
  shell: string
  env: Environment
}

const HOOK = "shell.create.before"
const DEFAULT_TIMEOUT_MS = 120_000
const CALLS_KEPT = 1000

export function bridgeShell(bridge: Bridge): void {
  const { runtime, input: host } = bridge
  const needed = bridge.uses(HOOK)
  const environments = new RecentMap<string, Environment>(CALLS_KEPT)
  const typedByUser = new RecentMap<string, string>(CALLS_KEPT)

  /** Runs the hooks. The `env` that comes back holds only what they changed, with `undefined` for what they removed. */
  async function prepare(launch: Omit<Launch, "env">): Promise<Launch> {
    const inherited = { ...bridge.env }
    const event = await runtime.trigger(HOOK, { ...launch, env: { ...inherited } })
    const env: Environment = {}
    for (const name in inherited) if (event.env[name] === undefined) env[name] = undefined
    for (const name in event.env) if (event.env[name] !== inherited[name]) env[name] = event.env[name]
    return { ...event, env }
  }
  const defaultShell = (): string => (bridge.config as { shell?: string }).shell ?? bridge.env.SHELL ?? "/bin/sh"

  bridge.on("tool.execute.before", needed, async (input, { args }) => {
    if (input.tool !== "bash" || bridge.names.pluginTool("shell") || typeof args.command !== "string") return
    const cwd = path.resolve(host.directory, args.workdir ?? ".")
    const asked = { command: args.command, cwd, timeout: args.timeout ?? DEFAULT_TIMEOUT_MS, shell: defaultShell() }
    const launch = await prepare(asked)
    args.command =
      launch.shell === asked.shell ? launch.command : `${quoted(launch.shell)} -c ${quoted(launch.command)}`
    if (launch.cwd !== cwd) args.workdir = launch.cwd
    // Zero means no limit, which OpenCode 1 can only approach.
    if (launch.timeout !== asked.timeout) args.timeout = launch.timeout || 2 ** 31 - 1000
    environments.set(callKey(input), launch.env)
  })

  bridge.onEvents(needed, {
    "message.part.updated"({ part }) {
      if (part.type !== "tool" || part.tool !== "bash") return
      if (part.state.status === "running") typedByUser.set(callKey(part), String(part.state.input.command))
      else typedByUser.delete(callKey(part))
    },
  })

  bridge.on("shell.env", needed, async (input, output) => {
    // OpenCode 2 does not call the hook for a terminal either.
    if (!input.callID) return
    let env = environments.get(callKey(input))
    environments.delete(callKey(input))
    if (!env) {
      // The user's own command. OpenCode 1 has settled everything but the environment by now.
      const asked = {
        command: typedByUser.get(callKey(input)) ?? "",
        cwd: input.cwd,
        timeout: 0,
        shell: defaultShell(),
      }
      const launch = await prepare(asked)
      if (asked.command && launch.command !== asked.command) {
        bridge.report(runtime.hooks.users(HOOK), "OpenCode 1 runs a command that the user typed as it was typed")
      }
      env = launch.env
    }
    Object.assign(output.env, env)
  })
}
