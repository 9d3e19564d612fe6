import type { SessionCreateData, SessionUpdateData } from "@opencode-ai/sdk/v2"
import type { SessionInfo, SessionListInput } from "@opencode/client"
import { notFound } from "../../../contract/not-found.ts"
import { causeOf } from "../../../contract/reporter.ts"
import type { V1Message } from "../../../translate/messages.ts"
import { rulesetToV2 } from "../../../translate/permissions.ts"
import { defined } from "../../../translate/records.ts"
import type { ClientCall, Routes } from "../../../v1/client.ts"
import type { Bridge } from "../bridge.ts"
import { answerTo, sendMessage, type PromptBody } from "../send.ts"
import { offerTodos, todoKey } from "../todos.ts"
import { keepWholeHistory } from "../whole-history.ts"

type Settings = NonNullable<SessionCreateData["body"] & SessionUpdateData["body"]>

/** As many as OpenCode 1 lists unless told otherwise. */
const LISTED = 100

export function sessionRoutes(bridge: Bridge): Routes {
  const { ctx, sessions } = bridge
  const toV1 = (session: SessionInfo): object => sessions.toV1(session)
  const get = async (sessionID: string): Promise<object> => toV1(await ctx.session.get({ sessionID }))
  const list = async (filter: SessionListInput): Promise<SessionInfo[]> =>
    (await ctx.session.list({ limit: LISTED, ...defined(filter) })).data
  async function history(sessionID: string): Promise<V1Message[]> {
    await keepWholeHistory(bridge)
    return sessions.history(sessionID)
  }
  const settings = ({ title, metadata, permission }: Settings): object =>
    defined({ title, metadata, permissions: permission && rulesetToV2(permission) })

  return {
    async "session.list"({ query: { limit, search, roots } }) {
      const filter = { directory: bridge.directory, search, parentID: roots === "true" ? null : undefined }
      return (await list({ ...filter, limit: limit ? Number(limit) : undefined })).map(toV1)
    },
    "session.children": async ({ path }) => (await list({ parentID: path.id, limit: 1000, order: "asc" })).map(toV1),
    "session.get": ({ path }) => get(path.id),
    async "session.status"() {
      return Object.fromEntries((await sessions.busy()).map((id) => [id, { type: "busy" }]))
    },
    async "session.create"({ body, query }: ClientCall<Settings>) {
      const { parentID, agent, model } = body
      const location = query.directory ? { directory: query.directory } : undefined
      return toV1(await ctx.session.create({ ...settings(body), ...defined({ parentID, agent, model, location }) }))
    },
    async "session.update"({ path, body }: ClientCall<Settings>) {
      await ctx.session.update({ sessionID: path.id, ...settings(body) })
      return get(path.id)
    },
    async "session.delete"({ path }) {
      await ctx.session.remove({ sessionID: path.id })
      return true
    },
    async "session.abort"({ path }) {
      await ctx.session.interrupt({ sessionID: path.id })
      return true
    },
    async "session.summarize"({ path: { id: sessionID } }) {
      await ctx.session.compact({ sessionID })
      await ctx.session.wait({ sessionID })
      return true
    },
    async "session.todo"({ path }) {
      await offerTodos(bridge)
      return (await ctx.storage.get(todoKey(path.id))) ?? []
    },
    "session.messages": async ({ path, query }) => (await history(path.id)).slice(-(Number(query.limit) || Infinity)),
    async "session.message"({ path }) {
      const message = (await history(path.id)).find(({ info }) => info.id === path.messageID)
      if (!message) return notFound("Message", path.messageID)
      return message
    },
    async "session.prompt"({ path: { id: sessionID }, body }: ClientCall<PromptBody>) {
      const sent = await sendMessage(bridge, sessionID, body)
      return body.noReply ? sent : answerTo(bridge, sent.info)
    },
    async "session.promptAsync"({ path: { id: sessionID }, body }: ClientCall<PromptBody>) {
      await ctx.session.get({ sessionID })
      // OpenCode 1 answers at once, and reports a failure as an event.
      await sendMessage(bridge, sessionID, body).catch((error: unknown) => {
        bridge.reporter.log("error", `plugspan: client.session.promptAsync: ${causeOf(error)}`)
        bridge.publish("session.error", {
          sessionID,
          error: { name: "UnknownError", data: { message: causeOf(error) } },
        })
      })
    },
  }
}
