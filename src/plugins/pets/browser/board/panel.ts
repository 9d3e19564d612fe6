import { h, setText, type View } from "../dom.ts"
import type { Family, Member } from "../families.ts"
import { figure } from "../figure.ts"
import type { Ask } from "../viewer.ts"
import { composer } from "./composer.ts"
import { capsule, projectOf, titleOf } from "./labels.ts"
import { requestCard } from "./request-card.ts"

function questionCard({ session, pet }: Member): HTMLElement {
  return h(
    "section",
    { className: "card" },
    h("h3", {}, `${pet.name} has a question`),
    h("p", { className: "text" }, session.question ?? ""),
    h("p", { className: "hint" }, `Answer it in ${session.agent}.`),
  )
}

/** What the family waits for, a permission before a question. The card stays as it is for as long as that does. */
function pendingCard(ask: Ask): View<Family> {
  const element = h("div", { ariaLive: "polite" })
  let shown: { key: string; sessionID?: string; gone: AbortController } | undefined
  return {
    element,
    update(family) {
      const members = [family, ...family.subagents]
      const askers = members.filter(({ session }) => session.request)
      const asker =
        askers.find(({ session }) => session.id === shown?.sessionID) ??
        askers[0] ??
        members.find(({ session }) => session.question)
      const { id, request, question } = asker?.session ?? {}
      const key = JSON.stringify([id, request ?? question])
      if (key === shown?.key) return
      shown?.gone.abort()
      shown = { key, sessionID: id, gone: new AbortController() }
      if (!asker) return element.replaceChildren()
      element.replaceChildren(request ? requestCard(asker, request, ask, shown.gone.signal) : questionCard(asker))
      element.parentElement?.scrollTo(0, 0)
    },
  }
}

/** One session: what it waits for, its latest answer, and the box for the next message. */
export function sessionPanel(ask: Ask): View<Family> {
  const [body, state, card, box] = [figure(), capsule(), pendingCard(ask), composer(ask)]
  const [name, title, origin] = [h("h2"), h("p", { className: "title" }), h("p", { className: "hint" })]
  const [activity, answer] = [h("p", { className: "hint" }), h("p", { className: "text answer" })]
  const failure = h("p", { className: "failure text" })
  const leave = h("button", { className: "quiet" })
  const heading = h("header", {}, body.element, h("div", {}, h("div", {}, name, state.element), title, origin), leave)
  const story = h("div", { className: "story" }, card.element, failure, activity, answer)

  return {
    element: h("main", {}, heading, story, box.element),
    update(family) {
      const { session, pet } = family
      const done = family.state === "done"
      body.update({ ...pet, state: family.state })
      state.update(family.state)
      card.update(family)
      box.update(family)
      setText(name, pet.name)
      setText(title, titleOf(session))
      setText(origin, `${projectOf(session.directory)} · ${session.agent}`)
      origin.title = session.directory
      setText(failure, session.error)
      setText(activity, family.state === "thinking" && session.activity ? `Using ${session.activity}…` : "")
      setText(answer, session.answer)
      setText(leave, done ? "Dismiss" : "Stop")
      leave.onclick = async () =>
        setText(failure, await ask({ type: done ? "dismiss" : "interrupt", sessionID: session.id }))
    },
  }
}
