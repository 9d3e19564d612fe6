import { once } from "node:events"
import { existsSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import { type Command, InvalidArgumentError, Option } from "commander"
import { isRecord } from "../../contract/record.ts"
import { causeOf } from "../../contract/reporter.ts"
import { defaultFolder, OUTCOMES } from "../../plugins/audit/format.ts"
import { entryRow, summaryTable } from "../../plugins/audit/reader/display.ts"
import { type Filter, matcherOf, timeOf } from "../../plugins/audit/reader/filter.ts"
import { type Found, LogReader } from "../../plugins/audit/reader/reader.ts"
import { summarise } from "../../plugins/audit/reader/summary.ts"
import { settingPath } from "../../plugins/project.ts"
import { projectAt } from "../project.ts"

interface Options extends Filter {
  last?: number
  follow?: boolean
  summary?: boolean
  json?: boolean
}

const POLL_MS = 200
const SHOWN_BEFORE_FOLLOWING = 10

const list = (value: string, earlier: string[] = []): string[] => [...earlier, ...value.split(",")]

function outcomes(value: string, earlier?: string[]): string[] {
  if (list(value).every((given) => OUTCOMES.some((outcome) => outcome === given))) return list(value, earlier)
  throw new InvalidArgumentError(`Choose from: ${OUTCOMES.join(", ")}.`)
}

function time(value: string): string {
  try {
    return timeOf(value)
  } catch (error) {
    throw new InvalidArgumentError(causeOf(error))
  }
}

function count(value: string): number {
  if (/^\d+$/.test(value)) return Number(value)
  throw new InvalidArgumentError("Use a whole number.")
}

async function projectLog(): Promise<string> {
  const { root, options } = await projectAt(process.cwd(), (folder) => existsSync(defaultFolder(folder)))
  const { audit } = options
  return isRecord(audit) && typeof audit.folder === "string" ? settingPath(root, audit.folder) : defaultFolder(root)
}

async function print(batches: Iterable<Found[]>, json?: boolean): Promise<void> {
  for (const batch of batches) {
    const text = batch.map(({ entry, line }) => `${json ? line : entryRow(entry)}\n`).join("")
    if (text && !process.stdout.write(text)) await once(process.stdout, "drain")
  }
}

async function showLog(given: string | undefined, options: Options): Promise<void> {
  const place = given ?? (await projectLog())
  if (!existsSync(place) && (given || !options.follow)) {
    throw new Error(`there is no audit log at ${place}. "plugspan enable audit" starts one.`)
  }
  // Whoever reads the output, such as `head`, may stop early.
  process.stdout.on("error", ({ code }: NodeJS.ErrnoException) => process.exit(code === "EPIPE" ? 0 : 2))

  const reader = new LogReader(place, matcherOf(options))
  const last = options.last ?? (options.follow && !options.since ? SHOWN_BEFORE_FOLLOWING : undefined)
  const batches = last === undefined ? reader.read() : [reader.last(last)]
  if (options.summary) console.log((options.json ? JSON.stringify : summaryTable)(summarise(batches)))
  else await print(batches, options.json)
  if (reader.unreadable > 0)
    console.error(`plugspan: lines left out as cut short or of another format: ${reader.unreadable}`)
  while (options.follow) {
    await sleep(POLL_MS)
    await print(reader.read(), options.json)
  }
}

export function define(command: Command): void {
  command
    .argument("[log]", "a log's folder or file; by default this project's log")
    .option("-t, --tool <names>", "only these tools, separated by commas", list)
    .option("-o, --outcome <outcomes>", `only these outcomes: ${OUTCOMES.join(", ")}`, outcomes)
    .option("-a, --agent <names>", "only these agents", list)
    .option("-s, --session <ids>", "only these sessions", list)
    .option("--since <time>", "from this age or date on, such as 2h or 2027-01-31", time)
    .option("--until <time>", "before this age or date", time)
    .option("-g, --grep <text>", "only calls with this text in their input or error")
    .option("-n, --last <count>", "only the newest calls", count)
    .addOption(new Option("-f, --follow", "keep printing calls as they end").conflicts("summary"))
    .option("--summary", "count the calls by tool and outcome")
    .option("--json", "print JSON: the log's own lines, or the summary")
    .action(showLog)
}
