import { RecentMap } from "../../contract/recent.ts"
import { causeOf } from "../../contract/reporter.ts"
import { toolErrorToV2 } from "../../translate/history-to-v2.ts"
import { toolError } from "../../v2/run-tool.ts"

type CallID = { sessionID?: string; callID?: string }

const KEPT = 1000
const BLOCKED = "Permission.BlockedError"

/** Some providers number their calls from zero in every session. */
export const callKey = ({ sessionID, callID }: CallID): string => `${sessionID} ${callID}`

export const blockedError = (message: string): Error => toolError(message, { _tag: BLOCKED, message })
export const isBlocked = (error: unknown): boolean => (error as { error?: { _tag?: string } }).error?._tag === BLOCKED

/** What OpenCode 1 loses of a failure: of a call's error it keeps only the text, and of a request hook's nothing. */
export class Failures {
  /** By part: the text that the after hooks make of a call's error, once they are done. */
  readonly reviewed = new RecentMap<string, Promise<string>>(KEPT)
  /** By session: why a request hook failed the turn. */
  readonly ofTurn = new RecentMap<string, string>(KEPT)
  #thrown = new RecentMap<string, unknown>(KEPT)

  /** Runs a step of a call, and remembers what it throws. */
  async during<Result>(call: CallID, job: () => Promise<Result>): Promise<Result> {
    try {
      return await job()
    } catch (error) {
      this.#thrown.set(callKey(call), error)
      throw error
    }
  }

  /** The error behind the text that OpenCode 1 reports for a call. */
  errorOf(call: CallID, message: string): Error {
    const thrown = this.#thrown.get(callKey(call))
    if (thrown && causeOf(thrown) === message) {
      return (thrown as { _tag?: string })._tag === "Tool.Error" ? (thrown as Error) : toolError(message, thrown)
    }
    return toolErrorToV2(message).type === "permission.rejected" ? blockedError(message) : toolError(message)
  }
}
