/** One bridge, set up in process with a guard that also edits results, beside the same plugin ported by hand. */
export interface Rig {
  /** The before and after hooks of one `read` call, as the host makes them. */
  bridgedCall(): Promise<unknown>
  portedCall(): Promise<unknown>
  /** The host's hooks that are registered for that plugin, and those that it needs. */
  registered: string[]
  needed: string[]
  /** Prepares a history of that many messages, and returns what runs one request over it through a plugin's edit. */
  request(messages: number): () => Promise<unknown>
  /** One turn in a new session, which then closes, with a plugin that follows events. */
  turn(index: number): Promise<unknown>
}

export interface RigFigures {
  bridgedMicros: number
  portedMicros: number
  registered: string[]
  needed: string[]
  shortMs: number
  longMs: number
  /** The heap in MB once the caches are full, and 10,000 turns later. */
  heap: [number, number]
}

export const strictReporter = {
  log(): void {},
  toast(): void {},
  problem({ cause }: { cause: string }): void {
    throw new Error(cause)
  },
}
