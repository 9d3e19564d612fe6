// What a thread sets up for a job that is large enough to repay it.
import { rawTransferSupported } from "oxc-parser"
import type { Arena } from "./syntax/arena.ts"

let opened: Promise<Arena | undefined> | undefined

export const hadLargeJob = (): boolean => opened !== undefined

async function newArena(): Promise<Arena | undefined> {
  const { Arena } = await import("./syntax/arena.ts")
  try {
    return new Arena()
  } catch {
    // It reserves gigabytes of addresses, which a limit such as `ulimit -v` may forbid.
    return undefined
  }
}

/** Without one, a job is only slower. */
export function openArena(): Promise<Arena | undefined> {
  return (opened ??= rawTransferSupported() ? newArena() : Promise.resolve(undefined))
}

async function setNode20Flags(flags: string): Promise<void> {
  if (process.versions.bun || !process.versions.v8.startsWith("11.")) return
  const { setFlagsFromString } = await import("node:v8")
  setFlagsFromString(flags)
}

/**
 * Node 20's one optimising compiler would take half of the job's processor time, and finish too late to repay it.
 * The flags hold for all threads, and void V8's cached code for any that starts later.
 */
export function tune(): Promise<void> {
  return setNode20Flags("--interrupt-budget=1000000 --max-bytecode-size-for-early-opt=0 --no-turbo-inlining")
}

/** Code that is cached under other flags than the defaults is refused by the next run. */
export async function untune(): Promise<void> {
  if (hadLargeJob())
    await setNode20Flags("--interrupt-budget=67584 --max-bytecode-size-for-early-opt=81 --turbo-inlining")
}
