/** One measured figure beside the limit that it must keep. */
export interface Row {
  what: string
  /** Both sides of the comparison, with units. */
  measured: string
  limit: string
  holds: boolean
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN
}

export async function elapsedMs(job: () => unknown): Promise<number> {
  const started = performance.now()
  await job()
  return performance.now() - started
}

/** The median of each job's own figure. Jobs take turns, so that a busy machine slows them alike. */
export async function sideBySide<Name extends string>(
  rounds: number,
  jobs: Record<Name, () => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const runs = (Object.keys(jobs) as Name[]).map((name) => ({ name, figures: [] as number[] }))
  for (let round = 0; round < rounds; round++) for (const run of runs) run.figures.push(await jobs[run.name]())
  return Object.fromEntries(runs.map(({ name, figures }) => [name, median(figures)])) as Record<Name, number>
}
