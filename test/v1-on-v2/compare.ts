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
 * Starts the real OpenCode that the plugins are written for without plugspan, and the other one with it, on the same
 * files. `same` plays on both, requires equal results, and returns them.
 */
export function onBoth(options: Omit<HostOptions, "as">, writtenFor: HostOptions["as"] = "v1") {
  const start = (as: HostOptions["as"]) =>
    sharedHost({ ...options, as, real: true, ...(as === writtenFor && { plugspan: false }) })
  const [v1, v2] = [start("v1"), start("v2")]
  const [own, other] = writtenFor === "v1" ? [v1, v2] : [v2, v1]
  return {
    v1,
    v2,
    onV2: <Seen>(play: Play<Seen>) => observe(v2, play),
    async same<Seen>(play: Play<Seen>): Promise<Seen> {
      const [native, bridged] = await Promise.all([observe(own, play), observe(other, play)])
      expect(bridged).toEqual(native)
      return bridged
    },
  }
}
