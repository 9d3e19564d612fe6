import type { QuestionInfo } from "@opencode-ai/sdk/v2"
import { RecentMap } from "../../../contract/recent.ts"
import type { EventHandlers } from "../bridge.ts"
import { requestToV2 } from "../forced-ask.ts"
import type { Emit } from "./index.ts"

const QUESTIONS_KEPT = 1000

/** Both OpenCodes send these, with the same payload. */
const PASSED_ON = [
  "installation.update-available",
  "installation.updated",
  "mcp.tools.changed",
  "permission.replied",
  "pty.created",
  "pty.deleted",
  "pty.exited",
  "pty.updated",
  "tui.command.execute",
  "tui.prompt.append",
  "tui.session.select",
  "tui.toast.show",
  "vcs.branch.updated",
]

function fieldOf({ header, question, multiple, options }: QuestionInfo, index: number): object {
  return {
    key: `q${index}`,
    title: header,
    description: question,
    type: multiple ? "multiselect" : "string",
    options: options.map(({ label, description }) => ({ value: label, label, description })),
    custom: true,
  }
}

export function otherEvents(emit: Emit): EventHandlers {
  const questions = new RecentMap<string, QuestionInfo[]>(QUESTIONS_KEPT)
  return {
    ...Object.fromEntries(PASSED_ON.map((type) => [type, (data: Record<string, unknown>) => emit(type, data)])),
    "file.watcher.updated": (change) => emit("filesystem.changed", change),
    "permission.asked": (request) => emit("permission.asked", { ...requestToV2(request) }),
    "question.asked"({ id, sessionID, questions: asked, tool }) {
      const metadata = { kind: "question", tool: tool && { messageID: tool.messageID, id: tool.callID } }
      questions.set(id, asked)
      emit("form.created", { form: { id, sessionID, title: "Questions", metadata, fields: asked.map(fieldOf) } })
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
