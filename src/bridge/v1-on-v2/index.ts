import type { V1Plugin } from "../../contract/plugins.ts"
import { causeOf, type Reporter } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import type * as V2 from "../../contract/v2.ts"
import { shell } from "../../platform/shell.ts"
import { workIn } from "../../platform/working-directory.ts"
import { userConfigToV1 } from "../../translate/user-config.ts"
import { V1Runtime, type V1RuntimeOptions } from "../../v1/runtime.ts"
import type { Bridge } from "./bridge.ts"
import { bridgeEvents, type Events } from "./events/index.ts"
import { FAMILIES } from "./families.ts"
import { inputFor } from "./input.ts"
import { trackRegistrations } from "./registrations.ts"
import { Sessions } from "./sessions.ts"
import { vocabularyOf } from "./vocabulary.ts"

export interface BridgeOptions extends V1RuntimeOptions {
  readConfig(): Promise<V1.Config>
  permissionAsk?: Bridge["permissionAsk"]
  /** A host that must not change the process's working directory brings a shell of its own. */
  $?: V1.Input["$"]
}

export interface RunningBridge {
  runtime: V1Runtime
  /** Makes these the bridged plugins. Call it again after an edit: unchanged plugins keep running. */
  load(plugins: readonly V1Plugin[]): Promise<void>
  stop(): Promise<void>
}

async function registerFamilies(bridge: Bridge, reporter: Reporter): Promise<void> {
  for (const { hooks, load } of FAMILIES) {
    if (hooks && !bridge.runtime.uses(...hooks)) continue
    try {
      await (
        await load()
      )(bridge)
    } catch (error) {
      const users = new Set(hooks?.flatMap((hook) => bridge.runtime.provided(hook).map(({ plugin }) => plugin)))
      reporter.problem({
        subject: [...users].join(", ") || "plugspan",
        cause: `${hooks?.join(", ") ?? "a hook"} cannot run: ${causeOf(error)}`,
      })
    }
  }
}

/** Runs OpenCode 1 plugins on an OpenCode 2 context. */
export function bridgeV1OnV2(host: V2.Context, options: BridgeOptions): RunningBridge {
  const { reporter, readConfig, permissionAsk = "tighten" } = options
  const { directory } = host.location
  const inProject = options.$ ? undefined : workIn(directory)
  const runtime = new V1Runtime({
    ...options,
    enter: inProject?.enter,
    beforeHooks: ({ sessionID }) => events.catchUp(sessionID),
  })
  const registrations = trackRegistrations(host, (error) => reporter.log("warn", `plugspan: ${causeOf(error)}`))
  const bridge: Bridge = {
    ctx: registrations.ctx,
    runtime,
    reporter,
    directory,
    worktree: host.location.project.directory,
    readConfig: async () => userConfigToV1((await readConfig()) as never) as V1.Config,
    permissionAsk,
    tools: vocabularyOf(new Set()),
    sessions: new Sessions(() => bridge),
    publish: (type, properties) => runtime.emit({ id: `evt_${crypto.randomUUID()}`, type, properties }),
    onStop: registrations.onStop,
  }
  // The subscription outlives reloads, so that no event is lost or sent twice.
  const events: Events = bridgeEvents(bridge)

  return {
    runtime,
    async load(plugins) {
      const $ = options.$ ?? (await shell({ directory }))
      await runtime.load(plugins, (plugin) => inputFor(bridge, plugin.name, $, events.follow))
      bridge.tools = vocabularyOf(new Set(runtime.tools().keys()))
      if (runtime.uses("event")) await events.follow()
      await registrations.replace(() => registerFamilies(bridge, reporter))
    },
    async stop() {
      await events.stop()
      await registrations.replace(async () => {})
      await runtime.dispose()
      inProject?.leave()
    },
  }
}
