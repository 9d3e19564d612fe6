/** Plugins start one after another, as on OpenCode, but a slow one holds up the next only this long. */
export const START_TURN_MS = 1000

export async function settlesWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<boolean>((resolve) => (timer = setTimeout(resolve, ms, false)))
  return Promise.race([work.then(() => true), late]).finally(() => clearTimeout(timer))
}
