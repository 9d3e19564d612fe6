// Put into a tab only while there is a pet. It has no token, and learns nothing but each pet's name, look and state.
import type { Glimpse } from "../figure.ts"
import { createParade } from "../parade.ts"
import type { Picked } from "./pet-window.ts"

const port = chrome.runtime.connect()
const parade = createParade((name, click) => {
  // A key press has no place on the screen.
  const at = click.detail > 0 ? { x: click.screenX, y: click.screenY } : undefined
  port.postMessage({ name, at } satisfies Picked)
}, "closed")

function leave(): void {
  parade.host.remove()
  port.disconnect()
  removeEventListener("pagehide", leave)
}

port.onMessage.addListener((pets: Glimpse[]) => {
  parade.show(pets)
  // Beside the body, where a framework that owns the body will not meet it.
  if (!parade.host.isConnected) document.documentElement.append(parade.host)
})
port.onDisconnect.addListener(leave)
addEventListener("pagehide", leave)
