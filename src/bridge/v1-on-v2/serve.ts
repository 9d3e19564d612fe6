import type { V1Plugin } from "../../contract/plugins.ts"
import { causeOf } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import { loadV1, type Loaded } from "../../load/index.ts"
import { watchPlugins } from "../../load/watch.ts"
import type { V2Host } from "../../portable/on-v2.ts"
import type { RunningBridge } from "./index.ts"

/** A plugin that an edit has broken keeps its last good version: a typo must not switch a guard off. */
function withLastGood({ plugins, problems }: Loaded<V1Plugin>, before: readonly V1Plugin[]): V1Plugin[] {
  const all = [...plugins]
  for (const [index, plugin] of before.entries()) {
    const isBroken = problems.some(({ subject }) => subject === plugin.name)
    if (isBroken && !plugins.some(({ name }) => name === plugin.name)) all.splice(index, 0, plugin)
  }
  return all
}

/** Finds the project's OpenCode 1 plugins, runs them, and follows edits. The bridge loads only if there are any. */
export async function serveOnV2({ location, options, reporter, connect }: V2Host): Promise<() => Promise<void>> {
  const place = { directory: location.directory, worktree: location.project.directory }
  let bridge: RunningBridge | undefined
  let plugins: V1Plugin[] = []
  let stopWatching: (() => void) | undefined
  let loading: Promise<void> = Promise.resolve()
  let following: Promise<void> | undefined
  const stop = new AbortController()

  async function followPolicies(): Promise<void> {
    const { followRemotePolicies } = await import("../../load/remote.ts")
    return followRemotePolicies(await connect(), reporter, stop.signal)
  }

  async function readConfig(): Promise<V1.Config> {
    return (await (await import("../../load/config.ts")).readConfig(place)).config
  }

  async function load(): Promise<void> {
    const progress = (message: string): void => reporter.log("info", `plugspan: ${message}`)
    const refreshPolicies = (): Promise<void> => (following ??= followPolicies())
    const loaded = await loadV1({ ...place, inside: "v2", progress, refreshPolicies })
    stopWatching?.()
    stopWatching = watchPlugins(loaded.files, reload)
    for (const problem of loaded.problems) reporter.problem(problem)
    plugins = withLastGood(loaded, plugins)
    if (plugins.length === 0 && !bridge) return
    const permissionAsk = options.permissionAsk === "decide" ? "decide" : "tighten"
    bridge ??= (await import("./index.ts")).bridgeV1OnV2(await connect(), { reporter, readConfig, permissionAsk })
    await bridge.load(plugins)
    reporter.log("info", `plugspan: bridging ${plugins.map(({ name }) => name).join(", ") || "nothing"}`)
  }

  function reload(): void {
    loading = loading
      .then(() => (stop.signal.aborted ? undefined : reporter.together(load)))
      .catch((error) =>
        reporter.problem({ subject: "OpenCode 1 plugins", cause: `they did not load: ${causeOf(error)}` }),
      )
  }

  reload()
  await loading
  return async () => {
    stop.abort()
    await loading
    stopWatching?.()
    await bridge?.stop()
  }
}
