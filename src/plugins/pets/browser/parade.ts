import { addStyle, h, keyedList, type View } from "./dom.ts"
import { figure, type Glimpse, STATE_WORDS } from "./figure.ts"

/** `name` is missing for the count of the pets that found no room. */
export type OnPick = (name: string | undefined, click: MouseEvent) => void

export interface Parade {
  host: HTMLElement
  show(pets: readonly Glimpse[]): void
}

const MOST_PETS = 6
const LANE_PIXELS = 150
const URGENCY = { waiting: 0, thinking: 1, done: 2 }

function lane({ name, look }: Glimpse, onPick: OnPick): View<Glimpse> {
  const body = figure()
  // The words are drawn by the style sheet, where the page's window.find() does not look.
  const capsule = h("span", { className: "capsule" })
  const pet = h("button", { className: "pet" }, capsule, h("span", { className: "facing" }, body.element))
  pet.addEventListener("click", (click) => click.isTrusted && onPick(name, click))
  // Timed by the clock, so that a pet is in the same place in every tab.
  const seconds = 20 + (look % 11)
  pet.style.setProperty("--stroll", `${seconds}s -${(Date.now() / 1000 + look) % seconds}s infinite`)
  return {
    element: h("div", { className: "lane" }, pet),
    update(glimpse) {
      const { state } = glimpse
      pet.ariaLabel = `${name}: ${STATE_WORDS[state]}`
      pet.dataset.state = state
      Object.assign(capsule.dataset, { name, state, words: STATE_WORDS[state] })
      body.update(glimpse)
    },
  }
}

/** The pets along the bottom of a page. It takes no room in the page's layout, and only the pets take clicks. */
export function createParade(onPick: OnPick, mode: ShadowRootMode): Parade {
  const host = document.createElement("plugspan-pets")
  const root = host.attachShadow({ mode })
  const lanes = h("div", { className: "lanes" })
  const more = h("button", { className: "more capsule", hidden: true })
  more.addEventListener("click", (click) => click.isTrusted && onPick(undefined, click))
  addStyle(root, PARADE_STYLE)
  root.append(h("div", { className: "parade", role: "group", ariaLabel: "Pets" }, lanes, more))
  const showLanes = keyedList<Glimpse>(
    lanes,
    (pet) => pet.name,
    (pet) => lane(pet, onPick),
  )

  return {
    host,
    show(pets) {
      const room = Math.min(MOST_PETS, Math.max(1, Math.floor(innerWidth / LANE_PIXELS) - 1))
      const chosen = new Set(pets.toSorted((a, b) => URGENCY[a.state] - URGENCY[b.state]).slice(0, room))
      showLanes(pets.filter((pet) => chosen.has(pet)))
      more.hidden = pets.length === chosen.size
      more.dataset.words = more.ariaLabel = `${pets.length - chosen.size} more`
    },
  }
}
