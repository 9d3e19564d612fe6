import { existsSync } from "node:fs"
import type * as V1 from "../../contract/v1.ts"
import { settlesWithin } from "../../platform/deadline.ts"
import { shell } from "../../platform/shell.ts"
import { mapValues } from "../../translate/records.ts"
import { type ClientCall, createClient, type Routes, SERVER_URL } from "../../v1/client.ts"
import { PROJECT_ID, type World } from "../world.ts"
import type { V1Host } from "./host.ts"
import { routesOf } from "./routes.ts"

const HANG_MS = 2000

/**
 * While it starts, OpenCode 1 answers almost no client call, and a plugin that waits for one hangs it. Here such a call
 * is answered after a while, with a warning.
 */
function heldUntil(started: Promise<void>, routes: Routes, { reporter }: World): Routes {
  const held = mapValues(routes, (route, method) => async (call: ClientCall<never>) => {
    if (!(await settlesWithin(HANG_MS, started)))
      reporter.log(
        "warn",
        `plugspan: ${call.plugin}: if it waits for client.${method} while starting, OpenCode 1 hangs`,
      )
    return route(call)
  })
  return { ...held, "app.log": routes["app.log"] as Routes[string] }
}

/** Gives what each plugin's factory is called with. */
export async function inputs(host: V1Host, started: Promise<void>): Promise<(plugin: string) => V1.Input> {
  const { world, runtime } = host
  const { directory, worktree, reporter } = world
  const project = {
    id: PROJECT_ID,
    worktree,
    ...(existsSync(`${worktree}/.git`) && { vcs: "git" as const }),
    time: { created: Date.now() },
  }
  const routes = heldUntil(started, routesOf(host, project), world)
  const $ = await shell(world)
  return (plugin) => {
    const onUnsupported = (method: string): void =>
      reporter.log("warn", `plugspan: ${plugin}: client.${method} needs a real OpenCode`)
    const client = createClient({ plugin, directory, runtime, routes: () => routes, onUnsupported })
    return {
      client,
      project,
      directory,
      worktree,
      $,
      serverUrl: new URL(SERVER_URL),
      experimental_workspace: { register() {} },
    }
  }
}
