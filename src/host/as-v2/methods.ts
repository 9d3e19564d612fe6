import type { SessionInfo, SessionListInput } from "@opencode/client"
import { notFound } from "../../contract/not-found.ts"
import { V2_METHODS } from "../../contract/methods.ts"
import type { Caller, Methods } from "../../v2/host.ts"
import { readRequest } from "../chat.ts"
import type { PermissionReply } from "../driver.ts"
import { fitName } from "../mcp.ts"
import { chatBody, userMessage } from "../request.ts"
import type { V2Host } from "./host.ts"
import { enqueue, type Input, prompt } from "./loop.ts"
import { askModel, draftRequest } from "./request.ts"
import { type Assertion, assertPermission } from "./tools.ts"

type Of<More = object> = { sessionID: string } & More

const NEVER_ABORTED = new AbortController().signal
const UPDATE_EVENTS = {
  title: "session.renamed",
  metadata: "session.metadata.updated",
  permissions: "session.permissions",
} as const

export async function runCommand(
  host: V2Host,
  { sessionID, name, delivery = "steer", ...given }: Of<{ name: string; text: string; delivery?: string }>,
): Promise<void> {
  const command = host.runtime.catalogs.get("command").get(name) ?? notFound("Command", name)
  await command.execute({ sessionID, prompt: given, delivery })
}

/** Registering with these succeeds, so that the rest of the plugin runs, but only a real OpenCode acts on it. */
function idleMethods({ world }: V2Host): Methods {
  const idle = V2_METHODS.filter((path) => /\.(transform|hook|reload)$/.test(path)).map((path) => [
    path,
    (_: never, { plugin }: Caller) => {
      world.reporter.log("warn", `plugspan: ${plugin}: ctx.${path} has no effect without a real OpenCode`)
      return { dispose: async () => {} }
    },
  ])
  return Object.fromEntries(idle)
}

/** What `ctx` can do on the standalone host, besides what the runtime answers itself. */
export function methodsOf(host: V2Host): Methods {
  const {
    sessions,
    permissions,
    publish,
    world: { activity },
  } = host
  const open = (sessionID: string): typeof permissions.open =>
    permissions.open.filter((question) => question.sessionID === sessionID)
  return {
    ...idleMethods(host),
    "mcp.list"() {
      const servers = Array.from(host.runtime.catalogs.get("mcp"), ([name, { disabled }]) => {
        const connected = host.mcpTools.some(({ server }) => server === fitName(name))
        return { name, status: { status: disabled ? "disabled" : connected ? "connected" : "failed" } }
      })
      return host.runtime.located(servers)
    },
    "integration.list": () => host.runtime.located([]),
    "integration.connection.active": () => undefined,
    async "generate.text"({ prompt: text }: { prompt: string }) {
      const body = chatBody({ system: [], messages: [userMessage(text)], tools: [], parameters: {} }, host.world)
      return { text: (await host.world.model.answer(readRequest(body, {}, "turn"))).text }
    },
    "session.list"({ parentID, search = "", order, limit }: SessionListInput = {}) {
      const found = sessions
        .list()
        .filter(
          (info) =>
            (parentID === undefined || (info.parentID ?? null) === parentID) &&
            (info.title ?? "").includes(search ?? ""),
        )
      return {
        data: structuredClone((order === "asc" ? found.reverse() : found).slice(0, limit ?? undefined)),
        cursor: {},
      }
    },
    "session.create": (settings: Partial<SessionInfo>) => structuredClone(sessions.create(settings)),
    "session.get": ({ sessionID }: Of) => structuredClone(sessions.get(sessionID).info),
    "session.context": ({ sessionID }: Of) => structuredClone(sessions.get(sessionID).messages),
    "session.remove": ({ sessionID }: Of) => sessions.remove(sessionID),
    "session.update"({ sessionID, ...changes }: Of<Partial<SessionInfo>>) {
      for (const [member, event] of Object.entries(UPDATE_EVENTS) as [keyof typeof UPDATE_EVENTS, string][])
        if (changes[member] !== undefined) sessions.change(sessionID, event, { [member]: changes[member] })
    },
    "session.switchAgent": ({ sessionID, agent }: Of<Partial<SessionInfo>>) =>
      sessions.change(sessionID, "session.agent.selected", { agent }),
    "session.switchModel": ({ sessionID, model }: Of<Partial<SessionInfo>>) =>
      sessions.change(sessionID, "session.model.selected", { model }),
    "session.prompt": (input: Input) => prompt(host, input),
    "session.synthetic": (input: Input) => enqueue(host, "synthetic", input),
    "session.compact": (input: Input) => enqueue(host, "compaction", input),
    "session.command": (input: Parameters<typeof runCommand>[1]) => runCommand(host, input),
    "session.interrupt": ({ sessionID }: Of) => ({ interrupted: activity.interrupt(sessionID) }),
    "session.wait": ({ sessionID }: Of) => activity.wait(sessionID),
    async "session.generate"({ sessionID, prompt: text }: Of<{ prompt: string }>) {
      const session = sessions.get(sessionID)
      const { draft } = await draftRequest(host, session, "session.generate", [userMessage(text)])
      return { text: (await askModel(host, session, "generate", draft, NEVER_ABORTED)).text }
    },
    "permission.assert": (assertion: Assertion) => assertPermission(host, assertion, NEVER_ABORTED),
    "permission.list": ({ sessionID }: Of) => open(sessionID),
    "permission.get": ({ sessionID, requestID }: Of<{ requestID: string }>) =>
      open(sessionID).find(({ id }) => id === requestID) ?? notFound("Permission request", requestID),
    "permission.reply": ({
      requestID,
      decision,
      message,
    }: {
      requestID: string
      decision: PermissionReply
      message?: string
    }) => permissions.reply(requestID, decision, message),
    // Nothing calls a channel's methods here, but its events can be watched.
    "rpc.register": ({ id }: { id: string }) => ({
      events: { emit: async (name: string, data: object) => publish(`rpc.${id}.${name}`, data) },
      dispose: async () => {},
    }),
  }
}
