// `evaluate`, and `ctx.permission`. OpenCode 1 has no hook on its decision, so each request that a call will make is
// worked out and evaluated before the call.
import path from "node:path"
import type { PermissionRequest as V1Request } from "@opencode-ai/sdk/v2"
import { RecentMap } from "../../contract/recent.ts"
import type { V2Request } from "../../translate/permission-requests.ts"
import { toolsInto } from "../../translate/tools.ts"
import { found } from "../../v2/catalog-methods.ts"
import { type Effect, effectOf } from "../../v2/permission-rules.ts"
import { step } from "./api.ts"
import type { Bridge } from "./bridge.ts"
import { blockedError, callKey } from "./failures.ts"
import { askingCommand, requestToV2, withoutAskingMark } from "./forced-ask.ts"
import type { Tools } from "./tools.ts"

type Request = Omit<V2Request, "id"> & { agent?: string }
interface Decision {
  /** What OpenCode 1 will do by itself. */
  byRules: Effect
  effect: Effect
  message?: string
}
type Addressed = { sessionID: string; requestID: string }

const HOOK = "permission.evaluate"
const REQUESTS_KEPT = 1000
const ASKED_ALIKE = new Set(["shell", "read", "edit", "glob", "grep", "webfetch", "websearch", "skill", "subagent"])

export function bridgePermission(bridge: Bridge, tools: Tools): void {
  const { runtime, sessions, names, input: host } = bridge
  const needed = bridge.uses(HOOK)
  const decisions = new RecentMap<string, Effect>(REQUESTS_KEPT)
  const pending = new RecentMap<string, Request>(REQUESTS_KEPT)
  const marked = new RecentMap<string, { command: string }>(REQUESTS_KEPT)
  // A decision stands for OpenCode 1's request only if that is about the same things.
  const keyOf = ({ sessionID, source, action, resources }: Request): string =>
    `${callKey({ sessionID, callID: source?.id })} ${action} ${ASKED_ALIKE.has(action) ? "" : resources}`
  const reply = (id: string, answer: string, message?: string): Promise<void> =>
    bridge.api("POST", `/permission/${step(id)}/reply`, { body: { reply: answer, message } })

  async function evaluate(asked: Request, byRules: Effect): Promise<Decision> {
    const { save: _, ...request } = asked
    const { effect, message } = await runtime.trigger<Request & Omit<Decision, "byRules">>(HOOK, {
      ...request,
      effect: byRules,
    })
    decisions.set(keyOf(request), effect)
    return { byRules, effect, message }
  }

  /** Throws if the request is denied. `exact` says that OpenCode 1 would make this very request. */
  async function decide(request: Request, exact: boolean): Promise<Decision> {
    const { action, resources, sessionID, agent = sessions.speaker(sessionID).agent } = request
    // OpenCode 1's rules name files from the worktree's root.
    const isFile = action === "read" || action === "edit"
    const patterns = isFile
      ? resources.map((file) => path.relative(host.worktree, path.resolve(host.directory, file)))
      : resources
    const ruled = effectOf(await sessions.rules(sessionID, agent), action, patterns)
    // Where OpenCode 1 asks in its own way, it is left to apply its rules, and only the hooks can stop the call here.
    const byRules = ruled === "deny" && !exact ? "ask" : ruled
    const decision: Decision = byRules === "deny" ? { byRules, effect: "deny" } : await evaluate(request, byRules)
    if (decision.effect === "deny") throw blockedError(decision.message ?? `Permission denied: ${action}`)
    return decision
  }

  function cannotAsk({ action }: Request, { message }: Decision): Error {
    const remedy = `Set the "${toolsInto.v1.permission(action)}" permission to "ask" in opencode.json to be asked`
    return blockedError(
      `${message ?? `Permission "${action}" needs approval`}. OpenCode 1 cannot ask for a plugin here, so the call is stopped. ${remedy}.`,
    )
  }

  async function check(
    input: { tool: string; sessionID: string; callID: string },
    args: { command: string },
  ): Promise<void> {
    const tool = names.intoV2.name(input.tool)
    if (names.pluginTool(tool) || tool === "invalid") return
    const { permissionRequests } = await import("../../v2/permission-requests.ts")
    const { sessionID, agent, messageID } = sessions.speaker(input.sessionID)
    for (const own of permissionRequests(tool, names.intoV2.args(input.tool, args), runtime.host.location)) {
      const request: Request = { sessionID, agent, ...own, source: { type: "tool", messageID, id: input.callID } }
      const decision = await decide(request, ASKED_ALIKE.has(request.action))
      if (decision.effect !== "ask" || decision.byRules === "ask") continue
      const asking = request.action === "shell" && askingCommand(args.command, await sessions.rules(sessionID, agent))
      if (!asking) throw cannotAsk(request, decision)
      args.command = asking
      marked.set(callKey(input), args)
    }
  }
  bridge.on("tool.execute.before", needed, (input, { args }) => bridge.failures.during(input, () => check(input, args)))
  // By now OpenCode 1 has asked, and has not yet stored the arguments.
  bridge.on("shell.env", needed, (input) => {
    const args = marked.get(callKey(input))
    if (args && marked.delete(callKey(input))) args.command = withoutAskingMark(args.command)
  })
  bridge.on("tool.execute.after", needed, ({ tool }, output) => {
    if (tool === "bash" && output?.title) output.title = withoutAskingMark(output.title)
  })

  bridge.onEvents(needed, {
    async "permission.asked"(asked) {
      const { id: _, ...shown } = requestToV2(asked)
      const request = { ...shown, agent: sessions.speaker(asked.sessionID).agent }
      const known = decisions.get(keyOf(request))
      decisions.delete(keyOf(request))
      pending.set(asked.id, request)
      const { effect, message } = known ? { effect: known, message: undefined } : await evaluate(request, "ask")
      // The user, or `--auto`, may have answered first.
      if (effect === "allow") await reply(asked.id, "once").catch(() => {})
      if (effect === "deny") await reply(asked.id, "reject", message ?? `Permission denied: ${request.action}`)
    },
    "permission.replied"({ requestID, reply: answer }) {
      const { action = "", save = [] } = pending.get(requestID) ?? {}
      pending.delete(requestID)
      if (answer === "always") sessions.approve(save.map((resource) => ({ action, resource, effect: "allow" })))
    },
  })

  const list = async (sessionID: string): Promise<V2Request[]> =>
    (await bridge.api<V1Request[]>("GET", "/permission"))
      .filter((request) => request.sessionID === sessionID)
      .map(requestToV2)
  const get = async ({ sessionID, requestID }: Addressed): Promise<Request> =>
    found(
      (await list(sessionID)).find(({ id }) => id === requestID),
      "Permission request",
      requestID,
    )

  bridge.provide({
    "permission.list": ({ sessionID }: Addressed) => list(sessionID),
    "permission.get": get,
    async "permission.reply"(input: Addressed & { decision: string; message?: string }) {
      await get(input)
      await reply(input.requestID, input.decision, input.message)
    },
    async "permission.assert"(request: Request) {
      const decision = await decide(request, true)
      if (decision.effect === "allow") return
      // Only a running tool of ours can make OpenCode 1 ask.
      const callers = [...tools.running].filter(({ sessionID }) => sessionID === request.sessionID)
      const caller = callers.find(({ callID }) => callID === request.source?.id) ?? callers[0]
      if (!caller || decision.byRules !== "ask") throw cannotAsk(request, decision)
      const { action, resources, save = [], metadata = {} } = request
      decisions.set(keyOf({ ...request, source: { messageID: caller.messageID, id: caller.callID ?? "" } }), "ask")
      await caller.ask({
        permission: toolsInto.v1.permission(action),
        patterns: [...resources],
        always: [...save],
        metadata,
      })
    },
  })
}
