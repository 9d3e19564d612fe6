import { counted } from "../../../../contract/counted.ts"
import { h, keyedList, setText, type View } from "../dom.ts"
import type { Family, Member } from "../families.ts"
import { figure } from "../figure.ts"
import { capsule, projectOf, titleOf } from "./labels.ts"

type Project = [directory: string, families: Family[]]

export interface Selection {
  current(): string | undefined
  select(sessionID: string): void
}

const idOf = ({ session }: Member): string => session.id
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 }

function row(member: Member, selection: Selection): View<Member | Family> {
  const [body, state, name, title] = [figure(), capsule(), h("b"), h("span", { className: "title" })]
  const onclick = (): void => selection.select(idOf(member))
  const element = h("button", { className: "row", onclick }, body.element, name, title, state.element)
  return {
    element,
    update(shown) {
      const { pet, session } = shown
      const glimpse = { ...pet, state: "state" in shown ? shown.state : session.state }
      body.update(glimpse)
      state.update(glimpse.state)
      setText(name, pet.name)
      setText(title, session.error ? `Failed: ${titleOf(session)}` : titleOf(session))
      const current = selection.current() === session.id
      if (element.ariaCurrent === String(current)) return
      // The list is one stop for the Tab key, and the arrows move within it.
      Object.assign(element, { ariaCurrent: String(current), tabIndex: current ? 0 : -1 })
    },
  }
}

function familyItem(family: Family, selection: Selection): View<Family> {
  const [head, summary, rows] = [row(family, selection), h("summary"), h("div")]
  const fold = h("details", {}, summary, rows)
  const showRows = keyedList<Member>(rows, idOf, (member) => row(member, selection))
  let drawn: unknown[] = []
  return {
    element: h("li", {}, head.element, fold),
    update(shown) {
      // A session that has not changed is the same object.
      const sessions = [shown, ...shown.subagents].map(({ session }) => session)
      const inputs = [selection.current(), ...sessions]
      if (inputs.length === drawn.length && inputs.every((input, index) => input === drawn[index])) return
      drawn = inputs
      head.update(shown)
      fold.toggleAttribute("hidden", shown.subagents.length === 0)
      setText(summary, counted(shown.subagents.length, "subagent"))
      showRows(shown.subagents)
    },
  }
}

function projectSection([directory]: Project, selection: Selection): View<Project> {
  const items = h("ul")
  const showItems = keyedList<Family>(items, idOf, (family) => familyItem(family, selection))
  return {
    element: h("section", {}, h("h2", { title: directory }, projectOf(directory)), items),
    update: ([, families]) => showItems(families),
  }
}

/** Every session by project, in the order they came: a row that moved could take a click meant for another. */
export function sessionList(selection: Selection): View<Family[]> {
  const element = h("nav", { ariaLabel: "Sessions" })
  const showProjects = keyedList<Project>(
    element,
    ([directory]) => directory,
    (project) => projectSection(project, selection),
  )

  element.addEventListener("keydown", (key) => {
    const step = ARROWS[key.key]
    if (!step) return
    key.preventDefault()
    const rows = [...element.querySelectorAll<HTMLElement>("li > .row, details[open] .row")]
    const next = rows[rows.findIndex((each) => each.ariaCurrent === "true") + step]
    next?.focus()
    next?.click()
  })

  return {
    element,
    update(families) {
      const projects = new Map(families.map(({ session }): Project => [session.directory, []]))
      for (const family of families) projects.get(family.session.directory)?.push(family)
      showProjects([...projects])
    },
  }
}
