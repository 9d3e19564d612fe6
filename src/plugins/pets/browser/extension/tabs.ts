import type { Glimpse } from "../figure.ts"
import { showPetWindow } from "./pet-window.ts"
import { isHidden, siteOf } from "./sites.ts"

/** The tabs that have the content script. Closing a port makes its script take the pets away and stop. */
const ports = new Map<number, chrome.runtime.Port>()
let pets: Glimpse[] = []
let settling = Promise.resolve()

function release(tabId: number): void {
  ports.get(tabId)?.disconnect()
  ports.delete(tabId)
}

async function settle(tab: chrome.tabs.Tab): Promise<void> {
  const site = siteOf(tab)
  if (tab.id === undefined || !site) return
  if (pets.length === 0 || (await isHidden(site))) return release(tab.id)
  if (!tab.active || ports.has(tab.id)) return
  // Some pages, such as the Web Store and error pages, take no script. A busy one must not hold up the others.
  chrome.scripting.executeScript({ target: { tabId: tab.id }, files: ["content.js"] }).catch(() => {})
}

/** Brings the pets to the tabs in view, and takes them from those where they are not wanted. */
export function settleTabs(): void {
  if (pets.length === 0 && ports.size === 0) return
  settling = settling.then(async () => void (await Promise.allSettled((await chrome.tabs.query({})).map(settle))))
}

export function showInTabs(present: Glimpse[]): void {
  if (JSON.stringify(present) === JSON.stringify(pets)) return
  pets = present
  for (const port of ports.values()) port.postMessage(pets)
  settleTabs()
}

export function welcomeTab(port: chrome.runtime.Port): void {
  const tab = port.sender?.tab
  const tabId = tab?.id
  if (tabId === undefined) return port.disconnect()
  release(tabId)
  ports.set(tabId, port)
  port.onDisconnect.addListener(() => {
    // Reading the error marks it as expected: a page that goes into the back/forward cache has one.
    void chrome.runtime.lastError
    if (ports.get(tabId) === port) ports.delete(tabId)
  })
  port.onMessage.addListener((picked) => showPetWindow(picked, tab))
  port.postMessage(pets)
  settleTabs()
}
