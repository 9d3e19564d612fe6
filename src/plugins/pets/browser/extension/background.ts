// The extension's service worker: it follows the hub, and tells the tabs as little as they need.
import { ART_SIZE, LINE_WIDTH, shapesOf } from "../art.ts"
import { glimpseOf } from "../families.ts"
import { watchSessions } from "../viewer.ts"
import { showPetWindow } from "./pet-window.ts"
import { settleTabs, showInTabs, welcomeTab } from "./tabs.ts"

const KEEP_AWAKE_MS = 20_000

function toolbarIcon(): ImageData {
  const pen = new OffscreenCanvas(ART_SIZE, ART_SIZE).getContext("2d") as OffscreenCanvasRenderingContext2D
  Object.assign(pen, { lineWidth: LINE_WIDTH, lineCap: "round", lineJoin: "round" })
  for (const { d, fill, stroke } of shapesOf(0, "thinking")) {
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke })
    if (fill !== "none") pen.fill(new Path2D(d))
    if (stroke !== "none") pen.stroke(new Path2D(d))
  }
  return pen.getImageData(0, 0, ART_SIZE, ART_SIZE)
}

let badge: string | undefined
watchSessions((families) => {
  showInTabs(families.map(glimpseOf))
  const text = String(families.filter(({ state }) => state === "waiting").length || "")
  if (text !== badge) void chrome.action.setBadgeText({ text })
  badge = text
})

chrome.runtime.onConnect.addListener(welcomeTab)
chrome.tabs.onActivated.addListener(settleTabs)
chrome.tabs.onUpdated.addListener((_tabId, change) => change.status && settleTabs())
chrome.storage.onChanged.addListener(settleTabs)
chrome.action.onClicked.addListener((tab) => showPetWindow({}, tab))
void chrome.action.setIcon({ imageData: toolbarIcon() })
void chrome.action.setBadgeBackgroundColor({ color: "#ffc845" })

// Chrome stops a worker that makes no extension call for 30 seconds. If it does anyway, these events start it again.
setInterval(() => chrome.runtime.getPlatformInfo(), KEEP_AWAKE_MS)
for (const event of [chrome.runtime.onStartup, chrome.alarms.onAlarm]) event.addListener(settleTabs)
void chrome.alarms.create({ periodInMinutes: 0.5 })
