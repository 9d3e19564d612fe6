import type { ModelRef } from "@opencode/client"
import { selectionOf, userInfo } from "../../translate/history.ts"
import type { RequestMessage } from "../../translate/messages.ts"
import type { HookArgs } from "../../v1/runtime.ts"
import type { Bridge } from "./bridge.ts"
import { catalogOf } from "./provider/catalog.ts"

export interface Request {
  sessionID: string
  agent: string
  model: ModelRef
  messages?: readonly unknown[]
}

/** What OpenCode 1 tells the hooks of a model request. */
export async function requestInput(
  bridge: Bridge,
  { sessionID, agent, model, messages }: Request,
): Promise<HookArgs<"chat.params">[0]> {
  const memory = bridge.sessions.memory(sessionID)
  const id = (messages as RequestMessage[] | undefined)?.findLast(({ role, id }) => role === "user" && id)?.id
  if (!memory.lastUser || (id && id !== memory.lastUser.id))
    memory.lastUser = userInfo(id ?? "", sessionID, Date.now(), selectionOf(agent, model))
  return { sessionID, agent, ...(await catalogOf(bridge).describe(model)), message: memory.lastUser } as never
}
