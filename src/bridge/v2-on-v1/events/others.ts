import type { QuestionInfo } from "@opencode-ai/sdk/v2"
import { SAME_EVENTS } from "../../../contract/same-events.ts"
import { RecentMap } from "../../../contract/recent.ts"
import { questionToV2 } from "../../../translate/questions.ts"
import type { EventHandlers } from "../bridge.ts"
import { requestToV2 } from "../forced-ask.ts"
import type { Emit } from "./index.ts"

const QUESTIONS_KEPT = 1000

export function otherEvents(emit: Emit): EventHandlers {
  const questions = new RecentMap<string, QuestionInfo[]>(QUESTIONS_KEPT)
  return {
    ...Object.fromEntries(SAME_EVENTS.map((type) => [type, (data: Record<string, unknown>) => emit(type, data)])),
    "file.watcher.updated": (change) => emit("filesystem.changed", change),
    "permission.asked": (request) => emit("permission.asked", { ...requestToV2(request) }),
    "question.asked"(request) {
      questions.set(request.id, request.questions)
      emit("form.created", { form: questionToV2(request) })
    },
    "question.replied"({ requestID: id, sessionID, answers }) {
      const answer = Object.fromEntries(
        answers.map((chosen, at) => [`q${at}`, questions.get(id)?.[at]?.multiple ? chosen : chosen[0]]),
      )
      emit("form.replied", { id, sessionID, answer })
    },
    "question.rejected": ({ requestID: id, sessionID }) => emit("form.cancelled", { id, sessionID }),
  }
}
