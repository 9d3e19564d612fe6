const key = (site: string): string => `v1 hidden ${site}`

/** Nothing for the browser's own pages and for files, where pets never walk. */
export function siteOf(tab: chrome.tabs.Tab | undefined): string | undefined {
  return tab?.url?.startsWith("http") ? new URL(tab.url).host : undefined
}

export async function isHidden(site: string): Promise<boolean> {
  return key(site) in (await chrome.storage.local.get(key(site)))
}

export function setHidden(site: string, hidden: boolean): Promise<void> {
  return hidden ? chrome.storage.local.set({ [key(site)]: true }) : chrome.storage.local.remove(key(site))
}
