import { expect } from "vitest"
import type { HostOptions } from "../../src/testing.ts"
import { sharedHost, type TestHost } from "../support/hosts.ts"

/** `marks()` gives what plugins marked since this play began. */
type Play<Seen> = (host: TestHost, marks: () => any[]) => Promise<Seen>

async function observe<Seen>(host: TestHost, play: Play<Seen>): Promise<Seen> {
  const before = host.marks().length
  const seen = JSON.stringify((await play(host, () => host.marks().slice(before))) ?? null)
  return JSON.parse(seen.replaceAll(host.directory, "<project>").replaceAll(host.home, "<home>"))
}

/**
 * Starts real OpenCode 1 without plugspan, and real OpenCode 2 with it, on the same files. `same` plays on both,
 * requires equal results, and returns them.
 */
export function onBoth(options: Omit<HostOptions, "as">) {
  const v1 = sharedHost({ ...options, as: "v1", real: true, plugspan: false })
  const v2 = sharedHost({ ...options, as: "v2", real: true })
  return {
    v1,
    v2,
    onV2: <Seen>(play: Play<Seen>) => observe(v2, play),
    async same<Seen>(play: Play<Seen>): Promise<Seen> {
      const [native, bridged] = await Promise.all([observe(v1, play), observe(v2, play)])
      expect(bridged).toEqual(native)
      return bridged
    },
  }
}
