// The methods of `ctx.session` that read and change sessions.
import type {
  SessionCreateInput,
  SessionInfo,
  SessionListInput,
  SessionSwitchModelInput,
  SessionUpdateInput,
} from "@opencode/client"
import type * as V1 from "../../../contract/v1.ts"
import { selectionOf, type Selection } from "../../../translate/history.ts"
import { historyToV2, modelOf, sessionToV2, sinceCompaction } from "../../../translate/history-to-v2.ts"
import type { V1Message } from "../../../translate/messages.ts"
import { rulesetToV1 } from "../../../translate/permissions.ts"
import { defined } from "../../../translate/records.ts"
import { found } from "../../../v2/catalog-methods.ts"
import type { Methods } from "../../../v2/host.ts"
import { step } from "../api.ts"
import type { Bridge } from "../bridge.ts"
import { GENERATING } from "../sessions.ts"

type Addressed = { sessionID: string }

const PAGE = 50
const EVERY_SESSION = 1_000_000

/** A cursor is the list's own input, with how far it has come. */
const cursorOf = (input: object): string => Buffer.from(JSON.stringify(input)).toString("base64url")

export function sessionMethods(bridge: Bridge): Methods {
  const { api, sessions } = bridge

  function shown(session: V1.Session): SessionInfo {
    const { agent, model } = sessions.switched.get(session.id) ?? {}
    return { ...sessionToV2(session), ...defined({ agent, model: model && modelOf(model) }) }
  }
  async function select(sessionID: string, choice: Partial<Selection>): Promise<void> {
    await sessions.info(sessionID)
    sessions.switched.set(sessionID, { ...sessions.switched.get(sessionID), ...choice })
    bridge.refresh()
  }

  return {
    "session.get": async ({ sessionID }: Addressed) => shown(await sessions.info(sessionID)),
    async "session.list"({ cursor, ...given }: SessionListInput) {
      const input: SessionListInput & { skip?: number } = cursor
        ? { ...JSON.parse(Buffer.from(cursor, "base64url").toString()), ...given }
        : given
      const { limit = PAGE, skip = 0, order, search, parentID, archived, directory } = input
      const all = await api<V1.Session[]>("GET", "/session", {
        query: defined({ scope: "project", search, limit: EVERY_SESSION }),
      })
      const matching = all.filter(
        (session) =>
          session.title !== GENERATING &&
          (parentID === undefined || parentID === (session.parentID ?? null)) &&
          (archived === undefined || archived === Boolean(session.time.archived)) &&
          (directory === undefined || directory === session.directory),
      )
      const data = (order === "asc" ? matching.reverse() : matching).slice(skip, skip + limit).map(shown)
      const at = (start: number): string => cursorOf({ ...input, skip: start })
      return {
        data,
        cursor: {
          previous: skip > 0 ? at(Math.max(skip - limit, 0)) : null,
          next: skip + limit < matching.length ? at(skip + limit) : null,
        },
      }
    },
    async "session.create"({ id, location, permissions, ...rest }: SessionCreateInput) {
      if (id) throw new Error("OpenCode 1 chooses a new session's id itself")
      const given = Object.entries({ ...rest, permission: permissions && rulesetToV1(permissions) }).filter(
        ([, value]) => value != null,
      )
      const query = location ? { directory: location.directory } : undefined
      return shown(await api("POST", "/session", { body: Object.fromEntries(given), query }))
    },
    async "session.update"({ sessionID, title, metadata, permissions, archived }: SessionUpdateInput) {
      const time = archived === undefined ? undefined : { archived: archived ? Date.now() : 0 }
      await api("PATCH", `/session/${step(sessionID)}`, {
        body: { title, metadata, time, permission: permissions && rulesetToV1(permissions) },
      })
    },
    "session.remove": async ({ sessionID }: Addressed) => void (await api("DELETE", `/session/${step(sessionID)}`)),
    async "session.switchAgent"({ sessionID, agent }: Addressed & { agent: string }) {
      found(
        (await sessions.agents()).find(({ name }) => name === agent),
        "Agent",
        agent,
      )
      await select(sessionID, { agent })
    },
    "session.switchModel": ({ sessionID, model }: SessionSwitchModelInput) =>
      select(sessionID, { model: selectionOf("", model).model }),
    async "session.context"({ sessionID }: Addressed) {
      return historyToV2(
        sinceCompaction(await api<V1Message[]>("GET", `/session/${step(sessionID)}/message`)),
        bridge.names.intoV2,
      )
    },
  }
}
