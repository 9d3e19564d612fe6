import { addStyle, h, setText } from "../dom.ts"
import type { Family } from "../families.ts"
import { drawing } from "../figure.ts"
import { watchSessions } from "../viewer.ts"
import { sessionList } from "./list.ts"
import { sessionPanel } from "./panel.ts"

/** Turns the board to the pet of that name, or else to one that waits. */
export type TurnTo = (name: string | undefined) => void

const TITLE = document.title
const TAB_LABEL_MS = 50
const NO_SESSIONS = "Start a session in OpenCode, and its pet comes here."
const NO_HUB = "Waiting for OpenCode. If a session is running, run “plugspan pets” and reload."

const isWaiting = ({ state }: Family): boolean => state === "waiting"
const mascot = (alert: boolean): Element => (alert ? drawing(1, "waiting") : drawing(0, "done"))

function tabLabel(): (waiting: number) => void {
  const icon = document.head.appendChild(h("link", { rel: "icon" }))
  return (waiting) => {
    const title = waiting > 0 ? `(${waiting}) ${TITLE}` : TITLE
    if (icon.href && title === document.title) return
    document.title = title
    icon.href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(mascot(waiting > 0)))}`
  }
}

function withSubagents(families: Family[]): Family[] {
  const subagents = families.flatMap((family) => family.subagents)
  return [...families, ...subagents.map((member) => ({ ...member, subagents: [], state: member.session.state }))]
}

/** Fills the document with the list of sessions and the panel of the chosen one. */
export function mountBoard(onChange?: (families: Family[]) => void): TurnTo {
  let families: Family[] = []
  let shownID: string | undefined
  // The session to turn to once it is known. Nothing turns by itself after the user has touched the board.
  let wanted: ((family: Family) => boolean) | undefined = isWaiting

  const ask = watchSessions((present, connected) => {
    families = present
    if (!connected) wanted ??= withID(shownID)
    setText(advice, connected ? NO_SESSIONS : NO_HUB)
    render()
    onChange?.(families)
  })
  const list = sessionList({ current: () => shownID, select: (id) => turn(withID(id)) })
  const panel = sessionPanel(ask)
  const labelTab = tabLabel()
  const next = h("button", { className: "capsule", hidden: true, onclick: turnToNextWaiting })
  const advice = h("p", { role: "status" })
  const empty = h("div", { className: "empty", hidden: true }, mascot(false), h("h2", {}, "No pets yet"), advice)
  const columns = h("div", { className: "columns", hidden: true }, list.element, panel.element)

  function withID(id: string | undefined): (family: Family) => boolean {
    return ({ session }) => session.id === id
  }

  function turn(to: (family: Family) => boolean): void {
    wanted = to
    if (families.length > 0) render()
  }

  function turnToNextWaiting(): void {
    const waiting = families.filter(isWaiting)
    const following = waiting[waiting.findIndex(withID(shownID)) + 1]
    turn(following ? withID(following.session.id) : isWaiting)
  }

  function render(): void {
    const all = withSubagents(families)
    const found = wanted && all.find(wanted)
    const shown = found ?? all.find(withID(shownID)) ?? families[0]
    const turned = shown !== undefined && shown.session.id !== shownID
    const waiting = families.filter(isWaiting).length
    if (found) wanted = undefined
    if (turned) shownID = shown.session.id
    columns.hidden = !shown
    empty.hidden = Boolean(shown)
    setText(next, waiting > 0 ? `${waiting} waiting` : "")
    // A new icon takes the browser milliseconds to load, so the page is drawn first.
    setTimeout(labelTab, TAB_LABEL_MS, waiting)
    list.update(families)
    if (shown) panel.update(shown)
    if (turned) list.element.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" })
  }

  next.dataset.state = "waiting"
  for (const type of ["pointerdown", "keydown"]) columns.addEventListener(type, () => (wanted = undefined), true)
  addStyle(document, BOARD_STYLE)
  document.body.append(h("header", {}, h("h1", {}, TITLE), next), empty, columns)
  return (name) => turn(name === undefined ? isWaiting : ({ pet }) => pet.name === name)
}
