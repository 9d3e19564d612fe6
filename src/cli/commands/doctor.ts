import { type Command, InvalidArgumentError, Option } from "commander"
import type { Generation } from "../../contract/plugins.ts"
import { diagnose } from "../../doctor/index.ts"
import { jsonReport, textReport } from "../../doctor/output.ts"
import { planRepairs } from "../../doctor/repairs.ts"
import { findingsOf, type Host, type HostReport } from "../../doctor/report.ts"
import type { Workplace } from "../../manage/scope.ts"
import { applySetup } from "../../manage/setup.ts"
import { findOpenCodes } from "../../platform/opencodes.ts"
import { isWanted, workplace } from "../managing.ts"
import { paint } from "../paint.ts"

interface Flags {
  as?: Generation
  fix?: boolean
  yes?: boolean
  dryRun?: boolean
  json?: boolean
  verbose?: boolean
  offline?: boolean
  timeout: number
}

const LONGEST_TIMEOUT = 3600

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= LONGEST_TIMEOUT) return Number(text)
  throw new InvalidArgumentError(`It must be a number of seconds, at most ${LONGEST_TIMEOUT}.`)
}

async function hostsFor({ as }: Flags): Promise<Host[]> {
  const found = (await findOpenCodes()).filter(({ generation }) => !as || generation === as)
  return found.length > 0 ? found : [{ generation: as ?? "v2" }]
}

/** Says whether anything was changed. */
async function repair(reports: readonly HostReport[], place: Workplace, flags: Flags): Promise<boolean> {
  const changes = await planRepairs(reports)
  console.log()
  if (!(await isWanted(changes, flags))) return false
  await applySetup(changes, place)
  return true
}

async function doctor(flags: Flags): Promise<void> {
  const [place, hosts] = await Promise.all([workplace({}), hostsFor(flags)])
  async function examine(): Promise<HostReport[]> {
    const reports = await diagnose(hosts, place, { deadlineMs: flags.timeout * 1000, offline: flags.offline })
    console.log(flags.json ? jsonReport(reports) : textReport(reports, flags.verbose ?? false, paint))
    process.exitCode = reports.flatMap(findingsOf).some(({ severity }) => severity === "error") ? 1 : 0
    return reports
  }
  const reports = await examine()
  if (!flags.fix || !(await repair(reports, place, flags))) return
  console.log("\nChanged. Restart OpenCode. This is how things stand now:\n")
  await examine()
}

export function define(command: Command): void {
  command
    .addOption(new Option("--as <host>", "for this OpenCode instead of each installed one").choices(["v1", "v2"]))
    .addOption(new Option("--fix", "show the fixes that can be made, then make them").conflicts("json"))
    .option("-y, --yes", "with --fix: do not ask first")
    .option("--dry-run", "with --fix: only show the changes")
    .option("--json", "print one JSON object")
    .option("--verbose", "also show how each bridged hook differs")
    .option("--offline", "install nothing, and do not look for newer versions")
    .option("--timeout <seconds>", "how long a plugin may take to start", seconds, 15)
    .action(doctor)
}
