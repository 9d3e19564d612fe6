/** How well one hook, event or method of a plugin API works on the other OpenCode. */
export interface Support {
  level: "full" | "partial" | "none"
  /** What differs. Required below `full`. */
  note?: string
}

/** Sections such as "Hooks", "Events" and "Client", each from a name to its support. */
export type SupportTable = Record<string, Record<string, Support>>

export const full: Support = { level: "full" }
export const partial = (note: string): Support => ({ level: "partial", note })
export const none = (note: string): Support => ({ level: "none", note })
