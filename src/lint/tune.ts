/**
 * Node 20's one optimising compiler would take half of a large job's processor time, and finish too late to repay it.
 * The flags hold for all threads, and void V8's cached code for any that starts later.
 */
export async function tuneForLargeJob(): Promise<void> {
  if (process.versions.bun || !process.versions.v8.startsWith("11.")) return
  const { setFlagsFromString } = await import("node:v8")
  setFlagsFromString("--interrupt-budget=1000000 --no-turbo-inlining --semi-space-growth-factor=16")
}
