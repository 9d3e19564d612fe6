import { isPlugspan } from "../load/sources.ts"
import type { Changes } from "../manage/changes.ts"
import { inspect } from "../manage/inspect.ts"
import { disabledPlugins } from "../manage/parked.ts"
import { allSources, scopeOf, type Workplace } from "../manage/scope.ts"
import { planSetup } from "../manage/setup.ts"
import { checkUpdates } from "../manage/updates.ts"
import { staleCaches } from "./checks/caches.ts"
import type { Check, Survey } from "./checks/check.ts"
import { repeatedEntries, sharedIds, toolCollisions } from "./checks/duplicates.ts"
import { failures } from "./checks/failures.ts"
import { hostVersion, unmarkedPlugins } from "./checks/host.ts"
import { bridgeLimits } from "./checks/limits.ts"
import { loggedErrors } from "./checks/log.ts"
import { lintOwnFiles, source } from "./checks/source.ts"
import { splitDenied } from "./denied.ts"
import { examinePlugins } from "./plugins.ts"
import type { Finding, Host, HostReport } from "./report.ts"

export interface DoctorOptions {
  /** How long a plugin may take to start. */
  deadlineMs: number
  /** Installs nothing, and asks no registry for newer versions. */
  offline?: boolean
}

const CHECKS: Check[] = [
  failures,
  source,
  repeatedEntries,
  sharedIds,
  toolCollisions,
  staleCaches,
  loggedErrors,
  bridgeLimits,
  unmarkedPlugins,
  hostVersion,
]

const IGNORED_POLICY: Finding = {
  check: "ignored-policy",
  severity: "warning",
  message: "OpenCode 1 ignores policies, so it still runs this if it is an OpenCode 1 plugin",
  fix: 'Switch it off with "plugspan disable".',
}

/** Finds out, for each of these OpenCodes, what becomes of every plugin and why. */
export async function diagnose(
  hosts: readonly Host[],
  place: Workplace,
  { deadlineMs, offline }: DoctorOptions,
): Promise<HostReport[]> {
  const [{ denied, only }, sources] = await Promise.all([splitDenied(place), allSources(place)])
  const allowed = { ...place, only, ...(offline && { install: false }) }
  const generations = hosts.map(({ generation }) => generation)
  const listed = sources.find(isPlugspan)
  const scoped = { ...allowed, scope: listed && scopeOf(listed.origin, place) }
  const setUp = async (changes: Changes): Promise<void> => void (await planSetup(changes, generations, scoped))
  const updating = offline ? [] : checkUpdates([], place)

  const reports: HostReport[] = []
  for (const host of hosts) {
    const { plugins, problems } = await inspect(host.generation, allowed)
    const examined = await examinePlugins(
      host.generation,
      [...plugins, ...denied, ...disabledPlugins(place)],
      place,
      deadlineMs,
    )
    for (const plugin of examined)
      if (host.generation === "v1" && denied.some((each) => each.source === plugin.source))
        plugin.findings.push(IGNORED_POLICY)
    const findings = problems.map(({ subject, cause }): Finding => ({
      check: "config",
      severity: "error",
      message: `${subject}: ${cause}`,
    }))
    reports.push({ ...host, plugins: examined, findings })
  }

  const survey: Survey = { place, sources, setUp, updates: await updating, linted: await lintOwnFiles(sources, place) }
  for (const report of reports) for (const check of CHECKS) await check(report, survey)
  return reports
}
