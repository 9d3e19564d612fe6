import { Changes } from "../manage/changes.ts"
import { type Finding, findingsOf, type HostReport } from "./report.ts"

const isSetup = ({ check }: Finding): boolean => check === "needs-plugspan" || check === "unmarked"

/** The changes that mend what can be mended. Nothing is written yet. */
export async function planRepairs(reports: readonly HostReport[]): Promise<Changes> {
  const changes = new Changes()
  // Setup finds entries by their places on disk, so it comes before anything moves them.
  await reports.flatMap(findingsOf).find(isSetup)?.repair?.(changes)
  // A fault that both OpenCodes have is mended once.
  const repairs = new Map<string, Finding>()
  for (const { name, findings } of reports.flatMap(({ plugins }) => plugins))
    for (const [index, finding] of findings.filter((each) => each.repair && !isSetup(each)).entries())
      repairs.set(`${name} ${finding.check} ${index}`, finding)
  for (const finding of repairs.values()) await finding.repair?.(changes)
  return changes
}
