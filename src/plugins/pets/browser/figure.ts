import type { Pet, State } from "../protocol/messages.ts"
import { ART_SIZE, LINE_WIDTH, shapesOf } from "./art.ts"
import { h, type View } from "./dom.ts"

/** All that is known about a session where a web page is near. */
export interface Glimpse extends Pet {
  state: State
}

export const STATE_WORDS: Record<State, string> = { thinking: "Thinking", waiting: "Your Turn", done: "Done" }

function svg(tag: string, attributes: object, children: Element[] = []): Element {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag)
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  element.append(...children)
  return element
}

export function drawing(look: number, state: State): Element {
  const pen = { "stroke-width": LINE_WIDTH, "stroke-linecap": "round", "stroke-linejoin": "round" }
  const paths = shapesOf(look, state).map((shape) => svg("path", shape))
  return svg("svg", { viewBox: `0 0 ${ART_SIZE} ${ART_SIZE}`, "aria-hidden": true, ...pen }, paths)
}

export function figure(): View<Glimpse> {
  const element = h("span", { className: "figure" })
  let drawn = ""
  return {
    element,
    update({ look, state }) {
      if (drawn === `${look} ${state}`) return
      drawn = `${look} ${state}`
      element.dataset.state = state
      element.replaceChildren(drawing(look, state))
    },
  }
}
