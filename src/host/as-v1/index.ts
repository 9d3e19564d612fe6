import type { V1Plugin, V2Plugin } from "../../contract/plugins.ts"
import type { Toast } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import { newID } from "../../translate/ids.ts"
import { permissionRequestToV1 } from "../../translate/permission-requests.ts"
import { V1Runtime } from "../../v1/runtime.ts"
import type { V2Runtime } from "../../v2/runtime.ts"
import { agentsOfV1 } from "../agents.ts"
import type { Driver } from "../driver.ts"
import type { Gathered } from "../gather.ts"
import { connectMcp, serversIn } from "../mcp.ts"
import { PROVIDER } from "../model.ts"
import { Permissions } from "../permissions.ts"
import type { Publish } from "../session-store.ts"
import type { Started } from "../start.ts"
import { BRIDGE, type World } from "../world.ts"
import type { V1Host } from "./host.ts"
import { inputs } from "./input.ts"
import { requestCompaction, runSession } from "./loop.ts"
import { command, prompt } from "./prompt.ts"
import { Sessions } from "./sessions.ts"

function createHost(world: World, { config }: Gathered): V1Host {
  const runtime = new V1Runtime(world)
  const publish: Publish = (type, properties) => {
    const event = { id: newID("evt"), type, properties: JSON.parse(JSON.stringify(properties)) }
    if (type === "todo.updated") host.sessions.get(event.properties.sessionID).todos = event.properties.todos
    if (type === "tui.toast.show") world.observer.toast(event.properties as Toast)
    world.observer.event(event)
    runtime.emit(event)
  }
  const permissions = new Permissions(world, {
    asked: (question) => publish("permission.asked", permissionRequestToV1(question)),
    replied: ({ id, sessionID }, reply) => publish("permission.replied", { sessionID, requestID: id, reply }),
  })
  const host: V1Host = {
    world,
    runtime,
    publish,
    permissions,
    sessions: new Sessions(world, publish),
    config: { agent: {}, command: {}, model: `${PROVIDER}/${world.model.id}`, ...structuredClone(config) },
    agents: agentsOfV1(config),
    mcpTools: [],
  }
  return host
}

function bridgePlugin(
  { world, runtime }: V1Host,
  plugins: V2Plugin[],
  started: (runtime: V2Runtime) => void,
): V1Plugin {
  const { reporter, tracer, activity } = world
  const factory: V1.Factory = async (input) => {
    const { bridgeV2OnV1 } = await import("../../bridge/v2-on-v1/index.ts")
    const bridge = await bridgeV2OnV1(input, plugins, {
      reporter,
      tracer,
      env: { ...world.env, XDG_DATA_HOME: world.dataFolder },
    })
    bridge.runtime.onChange(() => runtime.refresh())
    activity.probes.add(() => bridge.runtime.events.drained)
    started(bridge.runtime)
    return bridge.hooks
  }
  return { name: BRIDGE, file: BRIDGE, factories: [factory] }
}

function noteIdleHooks({ runtime, world }: V1Host): void {
  const note = (plugin: string, text: string): void =>
    void (plugin !== BRIDGE && world.reporter.log("warn", `plugspan: ${plugin}: ${text}`))
  for (const { plugin } of runtime.provided("permission.ask"))
    note(plugin, "OpenCode 1 never calls its permission.ask hook")
  for (const hook of ["auth", "provider"] as const)
    for (const { plugin } of runtime.provided(hook)) note(plugin, `its ${hook} hook needs a real OpenCode`)
}

export async function start(world: World, gathered: Gathered, builtIns: V2Plugin[]): Promise<Started> {
  const host = createHost(world, gathered)
  const { runtime, sessions } = host
  let v2: V2Runtime | undefined
  const bridged = [...gathered.v2, ...builtIns]
  let release!: () => void
  const inputFor = await inputs(host, new Promise((resolve) => (release = resolve)))
  await runtime.load(
    [...(bridged.length > 0 ? [bridgePlugin(host, bridged, (started) => (v2 = started))] : []), ...gathered.v1],
    ({ name }) => inputFor(name),
  )
  await runtime.configure(host.config)
  host.agents = agentsOfV1(host.config)
  release()
  host.mcpTools = await connectMcp(serversIn(host.config), world)
  noteIdleHooks(host)

  const driver: Driver = {
    async api(method, route, body) {
      const { apiOf } = await import("../../bridge/v2-on-v1/api.ts")
      return apiOf(inputFor("the test").client)(method as "GET", route, { body })
    },
    createSession: async (title) => sessions.create({ title }).id,
    prompt: async (session, text, agent) =>
      void (await prompt(host, session, { agent, parts: [{ type: "text", text }] })),
    command: async (session, name, args) => void (await command(host, session, name, args)),
    async compact(session) {
      requestCompaction(host, sessions.get(session), false)
      await runSession(host, sessions.get(session))
    },
    close: () => runtime.dispose(),
  }
  return { driver, runtimes: { v1: runtime, v2 } }
}
