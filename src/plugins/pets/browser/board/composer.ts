import { LIMITS } from "../../protocol/limits.ts"
import { h, type View } from "../dom.ts"
import type { Member } from "../families.ts"
import type { Ask } from "../viewer.ts"

/** The box for the next message. Each session has its own draft, which stays until the session has taken it. */
export function composer(ask: Ask): View<Member> {
  const drafts = new Map<string, string>()
  const box = h("textarea", { rows: 1, ariaLabel: "Next message" })
  const send = h("button", { className: "send" }, "Send")
  const failure = h("p", { className: "failure", role: "alert" })
  const element = h("form", {}, failure, box, send)
  let sessionID = ""

  async function deliver(to: string, text: string): Promise<string | undefined> {
    if (text.length > LIMITS.prompt)
      return `A message can have ${LIMITS.prompt.toLocaleString("en")} characters at most.`
    const error = await ask({ type: "prompt", sessionID: to, text })
    if (error === undefined && drafts.get(to) === text) drafts.delete(to)
    return error
  }

  element.addEventListener("submit", async (submit) => {
    submit.preventDefault()
    if (send.disabled || !box.value.trim()) return
    send.disabled = true
    failure.textContent = (await deliver(sessionID, box.value)) ?? ""
    send.disabled = false
    if (!drafts.has(sessionID)) box.value = ""
  })
  box.addEventListener("input", () => drafts.set(sessionID, box.value))
  box.addEventListener("keydown", (key) => {
    if (key.key !== "Enter" || key.shiftKey || key.isComposing) return
    key.preventDefault()
    element.requestSubmit()
  })

  return {
    element,
    update({ session, pet }) {
      box.placeholder = `Message ${pet.name}`
      if (session.id === sessionID) return
      // The rest of a sentence must not go to the session that takes the place of one that ended.
      box.blur()
      sessionID = session.id
      box.value = drafts.get(sessionID) ?? ""
      failure.textContent = ""
    },
  }
}
