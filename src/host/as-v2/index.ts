import { V2_EVENTS_WITHOUT_LOCATION } from "../../contract/events.ts"
import type { V2Plugin } from "../../contract/plugins.ts"
import type * as V2 from "../../contract/v2.ts"
import { shell } from "../../platform/shell.ts"
import { newID } from "../../translate/ids.ts"
import type { V1Runtime } from "../../v1/runtime.ts"
import { catalogMethods } from "../../v2/catalog-methods.ts"
import type { V2Host as RuntimeHost } from "../../v2/host.ts"
import { V2Runtime } from "../../v2/runtime.ts"
import { addBuiltInAgents, addConfiguredAgents, type Config } from "../agents.ts"
import { expandCommand } from "../commands.ts"
import type { Driver } from "../driver.ts"
import type { Gathered } from "../gather.ts"
import { connectMcp, serversIn } from "../mcp.ts"
import { Permissions } from "../permissions.ts"
import { scriptedCatalog } from "../request.ts"
import type { Publish } from "../session-store.ts"
import type { Started } from "../start.ts"
import { builtinTools } from "../tools/index.ts"
import { BRIDGE, PROJECT_ID, VERSIONS, type World } from "../world.ts"
import type { V2Host } from "./host.ts"
import { enqueue, prompt } from "./loop.ts"
import { methodsOf, runCommand } from "./methods.ts"
import { Sessions } from "./sessions.ts"
import { fromBuiltin, fromMcpTool } from "./tools.ts"

const NEVER_FIRED = /^(aisdk\.|session\.(retry|fork|experimental\.(ws|model)\b))/

const ownPlugin = (id: string, setup: V2.Plugin["setup"]): V2Plugin => ({
  name: BRIDGE,
  file: id,
  definition: { id, setup },
})

function createHost(world: World): V2Host {
  const { directory, worktree, observer, reporter, tracer } = world
  const { provider, model } = scriptedCatalog(world)
  const seeds: RuntimeHost["seeds"] = {
    tool(editor) {
      for (const builtin of builtinTools(world)) editor.add(fromBuiltin(builtin, host))
      for (const tool of host.mcpTools) editor.add(fromMcpTool(tool, host))
    },
    agent: (editor) => addBuiltInAgents(editor, "v2"),
    provider: (editor) => editor.add({ info: provider, models: [model] }),
  }
  const runtime = new V2Runtime({
    name: "the standalone host",
    app: { name: "cli", version: VERSIONS.v2, channel: "latest" },
    location: { directory, project: { id: PROJECT_ID, directory: worktree, canonical: worktree } },
    methods: {},
    seeds,
    fires: (hook) => !NEVER_FIRED.test(hook),
    storageFolder: `${world.dataFolder}/storage`,
    reporter,
    tracer,
  })
  const publish: Publish = (type, given) => {
    const data = JSON.parse(JSON.stringify(given))
    const located = !V2_EVENTS_WITHOUT_LOCATION.includes(type)
    const event = { id: newID("evt"), created: Date.now(), type, data, ...(located && { location: { directory } }) }
    observer.event(event)
    runtime.events.emit(event)
  }
  const permissions = new Permissions(world, {
    asked: (question) => publish("permission.asked", question),
    replied: ({ id, sessionID }, reply) => publish("permission.replied", { sessionID, requestID: id, reply }),
  })
  const host: V2Host = { world, runtime, publish, permissions, mcpTools: [], sessions: new Sessions(world, publish) }
  Object.assign(runtime.host.methods, catalogMethods(runtime), methodsOf(host))
  world.activity.probes.add(() => runtime.events.drained)
  return host
}

/** OpenCode 2 applies the user's config as a last plugin, so the user's values win. */
function configPlugin(host: V2Host, config: Config): V2Plugin {
  return ownPlugin("opencode.config", async (ctx) => {
    await ctx.agent.transform((editor) => {
      addConfiguredAgents(editor as never, "v2", config)
      if (config.default_agent) editor.default(config.default_agent)
    })
    await ctx.mcp.transform((editor) => {
      for (const [name, server] of [...serversIn(config), ...Object.entries(config.mcp?.servers ?? {})])
        editor.set(name, server as never)
    })
    await ctx.command.transform((editor) => {
      for (const [name, { template, description, agent }] of Object.entries({
        ...config.command,
        ...config.commands,
      })) {
        editor.add({
          name,
          description,
          async execute({ sessionID, prompt: { text } }) {
            if (agent) host.sessions.change(sessionID, "session.agent.selected", { agent })
            await prompt(host, { sessionID, text: await expandCommand(template, text, host.world) })
          },
        })
      }
    })
  })
}

function bridgePlugin(
  world: World,
  { v1, config, plugspan }: Gathered,
  started: (runtime: V1Runtime) => void,
): V2Plugin {
  return ownPlugin(BRIDGE, async (ctx) => {
    const { bridgeV1OnV2 } = await import("../../bridge/v1-on-v2/index.ts")
    const permissionAsk = plugspan?.permissionAsk === "decide" ? "decide" : "tighten"
    const bridge = bridgeV1OnV2(ctx, {
      reporter: world.reporter,
      tracer: world.tracer,
      $: await shell(world),
      permissionAsk,
      readConfig: async () => structuredClone(config),
    })
    await bridge.load(v1)
    started(bridge.runtime)
    return bridge.stop
  })
}

/** Answers the routes of OpenCode 2's HTTP API that match a method of `ctx`. */
function apiOf({ runtime }: V2Host): Driver["api"] {
  return async (verb, route, body) => {
    const [, domain, sessionID, action] = /^\/api\/(\w+)(?:\/([^/?]+))?(?:\/(\w+))?$/.exec(route) ?? []
    const byVerb = { GET: sessionID ? "get" : "list", POST: "create", PATCH: "update", DELETE: "remove" }[verb]
    const method = runtime.host.methods[`${domain}.${action ?? byVerb}`]
    if (!method) throw new Error(`${verb} ${route} needs a real OpenCode`)
    const data = await method({ sessionID, agentID: sessionID, ...(body as object) } as never, {
      plugin: BRIDGE,
      park() {},
    })
    return typeof data === "object" && data && !("data" in data) ? { data } : data
  }
}

export async function start(world: World, gathered: Gathered, builtIns: V2Plugin[]): Promise<Started> {
  const host = createHost(world)
  const { runtime, sessions } = host
  let v1: V1Runtime | undefined
  const bridge = gathered.v1.length > 0 ? [bridgePlugin(world, gathered, (started) => (v1 = started))] : []
  await runtime.start([...bridge, ...builtIns, ...gathered.v2, configPlugin(host, gathered.config)])
  host.mcpTools = await connectMcp(runtime.catalogs.get("mcp"), world)
  if (host.mcpTools.length > 0) runtime.catalogs.reload("tool")
  // A transform that throws disables its plugin, so all of them run now.
  for (const domain of ["tool", "agent", "command", "skill", "mcp", "provider", "model"] as const)
    if (runtime.catalogs.users(domain).length > 0) runtime.catalogs.get(domain)

  const untilIdle = async (sessionID: string, begun: unknown): Promise<void> => {
    await begun
    await world.activity.wait(sessionID)
  }
  const driver: Driver = {
    api: apiOf(host),
    createSession: async (title) => sessions.create({ title }).id,
    prompt(sessionID, text, agent) {
      if (agent) sessions.change(sessionID, "session.agent.selected", { agent })
      return untilIdle(sessionID, prompt(host, { sessionID, text }))
    },
    command: (sessionID, name, text) => untilIdle(sessionID, runCommand(host, { sessionID, name, text })),
    compact: async (sessionID) => untilIdle(sessionID, enqueue(host, "compaction", { sessionID })),
    close: () => runtime.dispose(),
  }
  return { driver, runtimes: { v1, v2: runtime } }
}
