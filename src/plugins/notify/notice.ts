import path from "node:path"
import type { Turn } from "../../portable/turns.ts"
import { maskCredentials, secretsOf } from "../secrets/index.ts"

export const MESSAGES = {
  finished: "Finished",
  failed: "Failed",
  permission: "Needs permission",
  question: "Has a question",
}

export interface Notice {
  event: keyof typeof MESSAGES
  title: string
  message: string
  session: string
  project: string
}

const LONGEST_TEXT = 200

function oneLine(text: string): string {
  const letters = [
    ...text
      .slice(0, 8 * LONGEST_TEXT)
      .replace(/[\p{Cc}\s]+/gu, " ")
      .trim(),
  ]
  return letters.length > LONGEST_TEXT ? `${letters.slice(0, LONGEST_TEXT - 1).join("")}…` : letters.join("")
}

/** Secrets are hidden, since a notice shows on a locked screen and may go to a chat. */
export function noticeOf(event: Notice["event"], turn: Turn, project: string): Notice {
  const { title = "", detail = "" } = secretsOf(project).redact(turn)
  return {
    event,
    title: oneLine(title) || path.basename(project),
    message: oneLine(detail ? `${MESSAGES[event]}: ${maskCredentials(detail)}` : MESSAGES[event]),
    session: turn.sessionID,
    project,
  }
}
