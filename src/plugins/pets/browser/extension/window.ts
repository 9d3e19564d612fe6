// The window that a click on a pet opens: the board, and the switch for the site that the click came from.
import { mountBoard } from "../board/board.ts"
import { h } from "../dom.ts"
import { isHidden, setHidden } from "./sites.ts"

const turnTo = mountBoard()
const footer = h("footer")
document.body.append(footer)

async function followAddress(): Promise<void> {
  const query = new URLSearchParams(location.hash.slice(1))
  turnTo(query.get("pet") || undefined)
  const site = query.get("site")
  footer.hidden = !site
  if (!site) return
  const hide = h("input", { type: "checkbox", checked: await isHidden(site) })
  hide.addEventListener("change", () => setHidden(site, hide.checked))
  footer.replaceChildren(h("label", {}, hide, `Hide pets on ${site}`))
}

addEventListener("hashchange", followAddress)
addEventListener("keydown", (key) => key.key === "Escape" && !key.isComposing && close())
void followAddress()
