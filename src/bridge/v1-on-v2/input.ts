import { existsSync } from "node:fs"
import type * as V1 from "../../contract/v1.ts"
import { createClient, SERVER_URL, type Routes } from "../../v1/client.ts"
import type { Bridge } from "./bridge.ts"

export function projectOf({ ctx, worktree }: Bridge): V1.Input["project"] {
  const vcs = existsSync(`${worktree}/.git`) ? { vcs: "git" as const } : {}
  return { id: ctx.location.project.id, worktree, ...vcs, time: { created: 0 } }
}

/** What a plugin's factory is called with. */
export function inputFor(bridge: Bridge, plugin: string, $: V1.Input["$"], onSubscribe: () => void): V1.Input {
  const { directory, worktree, runtime, reporter } = bridge
  const routes = async (): Promise<Routes> => (await import("./client/index.ts")).routesOf(bridge)
  let loaded: Promise<Routes> | undefined
  const client = createClient({
    plugin,
    directory,
    runtime,
    routes: () => (loaded ??= routes()),
    onSubscribe,
    onUnsupported: (method) =>
      reporter.problem({ subject: plugin, cause: `OpenCode 2 has nothing to answer client.${method} with` }),
  })
  return {
    client,
    project: projectOf(bridge),
    directory,
    worktree,
    serverUrl: new URL(SERVER_URL),
    $,
    experimental_workspace: {
      register: (type) =>
        reporter.problem({
          subject: plugin,
          cause: `OpenCode 2 takes no workspace adapter, so "${type}" is not offered`,
        }),
    },
  }
}
