import type { Request } from "../../protocol/messages.ts"
import { h } from "../dom.ts"
import type { Member } from "../families.ts"
import type { Ask } from "../viewer.ts"

const ARMING_MS = 600
// Controls, and what has no width or turns the direction of the text: any of them can make a command read as another.
const UNSEEN = /(?![\t\n]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu
const WISHES = new Map([
  ["shell", "run a command"],
  ["edit", "change files"],
  ["read", "read a file"],
  ["webfetch", "fetch a page"],
  ["external_directory", "work outside the project"],
  ["subagent", "start a subagent"],
])

const spelledOut = (text: string): string => text.replace(UNSEEN, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`)

function detailOf({ action, detail }: Request): HTMLElement {
  if (detail === undefined) return h("p", {}, "This request is too long to show here. Allow it where the session runs.")
  const lines = spelledOut(detail).split(/^/m)
  const tint = (line: string): string => (line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "")
  return h("pre", {}, ...(action === "edit" ? lines.map((line) => h("span", { className: tint(line) }, line)) : lines))
}

/**
 * The buttons work only once they have been in front of the user for a moment. Otherwise a page could ask for a double
 * click, and have its second half land here; or a new request could take the click meant for the one before.
 */
function armLate(buttons: HTMLFieldSetElement, signal: AbortSignal): void {
  let timer: ReturnType<typeof setTimeout> | undefined
  function restart(): void {
    clearTimeout(timer)
    buttons.disabled = true
    if (document.hasFocus()) timer = setTimeout(() => (buttons.disabled = false), ARMING_MS)
  }
  for (const type of ["focus", "blur", "visibilitychange"]) addEventListener(type, restart, { signal })
  // Clicks in quick succession never get through.
  addEventListener("pointerdown", () => buttons.disabled && restart(), { signal, capture: true })
  restart()
}

/** `signal` says when the card is taken away. The buttons follow the whole request, so no part of it is passed unseen. */
export function requestCard({ session, pet }: Member, request: Request, ask: Ask, signal: AbortSignal): HTMLElement {
  const failure = h("p", { className: "failure", role: "alert" })
  const buttons = h("fieldset")

  function offer(label: string, decision: "once" | "always" | "reject"): void {
    async function onclick(): Promise<void> {
      buttons.inert = true
      const error = await ask({ type: "reply", sessionID: session.id, requestID: request.id, decision })
      failure.textContent = error ?? ""
      buttons.inert = error === undefined
    }
    buttons.append(h("button", { className: decision, onclick }, label))
  }

  const always = request.detail !== undefined && request.always
  if (request.detail !== undefined) offer("Allow", "once")
  if (always) offer("Always", "always")
  offer("Deny", "reject")
  armLate(buttons, signal)

  const who = session.parentID ? `Subagent ${pet.name}` : pet.name
  const heading = h("h3", {}, `${who} wants to ${WISHES.get(request.action) ?? `use ${spelledOut(request.action)}`}`)
  const scope = always ? [h("p", { className: "hint" }, "Always allows ", h("code", {}, spelledOut(always)))] : []
  return h("section", { className: "card" }, heading, detailOf(request), buttons, ...scope, failure)
}
