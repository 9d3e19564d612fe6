import type { Session, State } from "../../protocol/messages.ts"
import { h, setText, type View } from "../dom.ts"
import { STATE_WORDS } from "../figure.ts"

export function capsule(): View<State> {
  const element = h("span", { className: "capsule" })
  return {
    element,
    update(state) {
      if (element.dataset.state !== state) element.dataset.state = state
      setText(element, STATE_WORDS[state])
    },
  }
}

export const titleOf = (session: Session): string => session.title || "New session"

export const projectOf = (directory: string): string => directory.split(/[\\/]/).findLast(Boolean) ?? directory
