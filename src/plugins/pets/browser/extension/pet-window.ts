import { siteOf } from "./sites.ts"

export interface Picked {
  name?: string
  at?: { x: number; y: number }
}

const SIZE = { width: 440, height: 660 }
// The window opens clear of the pointer, so that a second click cannot land in it.
const CLEARANCE = 70

async function placeNear(at: Picked["at"], tab: chrome.tabs.Tab | undefined): Promise<{ left: number; top: number }> {
  const browser = await (tab ? chrome.windows.get(tab.windowId) : chrome.windows.getLastFocused())
  const { left = 0, top = 0, width = 0 } = browser
  const rightmost = left + width - SIZE.width
  return {
    left: Math.round(Math.max(left, at ? Math.min(at.x - SIZE.width / 2, rightmost) : rightmost)),
    top: Math.round(Math.max(top, at ? at.y - SIZE.height - CLEARANCE : top + CLEARANCE)),
  }
}

async function openOrRaise({ name, at }: Picked, tab: chrome.tabs.Tab | undefined): Promise<void> {
  // The time makes every pick a change of address, which is what the window listens for.
  const query = new URLSearchParams({ pet: name ?? "", site: siteOf(tab) ?? "", time: String(Date.now()) })
  const url = chrome.runtime.getURL(`window.html#${query}`)
  const [open] = await chrome.runtime.getContexts({ contextTypes: ["TAB"] })
  if (open) {
    await chrome.tabs.update(open.tabId, { url, active: true })
    await chrome.windows.update(open.windowId, { focused: true })
    return
  }
  const popup = { url, type: "popup", ...SIZE } as const
  // Chrome refuses a place that is mostly off the screen.
  await chrome.windows.create({ ...popup, ...(await placeNear(at, tab)) }).catch(() => chrome.windows.create(popup))
}

let opening: Promise<void> | undefined

/** A window of the browser's own. A frame in the page could be covered, moved, imitated or robbed of its key presses. */
export function showPetWindow(picked: Picked, tab: chrome.tabs.Tab | undefined): void {
  opening ??= openOrRaise(picked, tab).finally(() => (opening = undefined))
}
