import path from "node:path"
import type { Tracer, V2Plugin } from "../../contract/plugins.ts"
import type { Reporter } from "../../contract/reporter.ts"
import { EVENTS_NOT_ON_V1, HOOKS_NOT_ON_V1 } from "../../contract/support/not-on-v1.ts"
import type * as V1 from "../../contract/v1.ts"
import type { Env } from "../../load/options.ts"
import { opencodeFolder } from "../../load/places.ts"
import type { V2Runtime } from "../../v2/runtime.ts"
import { Bridge } from "./bridge.ts"
import { bridgeCommands } from "./commands.ts"
import { bridgeCompaction } from "./compaction.ts"
import { bridgeConfig } from "./config.ts"
import { bridgeEvents } from "./events/index.ts"
import { bridgeHttp } from "./http.ts"
import { stopIntercepting } from "./intercept.ts"
import { generateMethods } from "./methods/generate.ts"
import { provideListings } from "./methods/listings.ts"
import { sessionMethods } from "./methods/sessions.ts"
import { turnMethods } from "./methods/turns.ts"
import { bridgePermission } from "./permission.ts"
import { bridgePrompt } from "./prompt.ts"
import { bridgeRequest } from "./request.ts"
import { bridgeShell } from "./shell.ts"
import { bridgeToolHooks } from "./tool-hooks.ts"
import { bridgeTools } from "./tools.ts"

export interface BridgeOptions {
  reporter: Reporter
  tracer?: Tracer
  env?: Env
  deadlineMs?: number
}

/** The OpenCode 2 whose plugin API the bridge provides. */
const APP = { name: "plugspan", version: "2.2.5", channel: "latest" }

/** Handlers of one hook run in this order, which is OpenCode 2's. */
function addFamilies(bridge: Bridge): void {
  const tools = bridgeTools(bridge)
  bridgeConfig(bridge)
  bridgeToolHooks(bridge, tools)
  bridgeShell(bridge)
  bridgePermission(bridge, tools)
  bridgeCommands(bridge)
  bridgePrompt(bridge)
  bridge.provide({ ...sessionMethods(bridge), ...turnMethods(bridge), ...generateMethods(bridge) })
  provideListings(bridge)
  const requests = bridgeRequest(bridge, tools)
  bridgeCompaction(bridge, requests)
  bridgeHttp(bridge, requests)
  bridgeEvents(bridge)
}

/** Starts OpenCode 2 plugins, and gives the OpenCode 1 hooks that drive them. */
export async function bridgeV2OnV1(
  input: V1.Input,
  plugins: readonly V2Plugin[],
  { env = process.env, ...options }: BridgeOptions,
): Promise<{ hooks: V1.Hooks; runtime: V2Runtime }> {
  const { directory, worktree, project } = input
  // Outside a repository, OpenCode 1's worktree is the root of the disk.
  const root = worktree === path.parse(worktree).root ? directory : worktree
  const bridge = new Bridge(input, env, {
    ...options,
    name: "OpenCode 1",
    app: APP,
    location: { directory, project: { id: project.id, directory: root, canonical: root } },
    methods: {},
    storageFolder: path.join(opencodeFolder("data", env), "plugspan", "storage"),
    fires: (hook) => !(hook in HOOKS_NOT_ON_V1),
    sends: (type) => !type.startsWith("rpc.") && !EVENTS_NOT_ON_V1.includes(type),
  })
  addFamilies(bridge)
  bridge.hooks.dispose = () => bridge.stop().finally(() => stopIntercepting(bridge))
  await bridge.runtime.start(plugins)
  void bridge.holdForStragglers()
  return bridge
}
