import { OTHER } from "../contract/names.ts"
import { type Generation, START_DEADLINE_MS } from "../contract/plugins.ts"
import { causeOf, type Problem } from "../contract/reporter.ts"
import { discover } from "../load/discover.ts"
import type { LoadOptions, Source } from "../load/options.ts"
import { identity, isPlugspan, isSwitch, nameOf } from "../load/sources.ts"
import { askChild } from "../platform/child.ts"

export interface PluginReport {
  name: string
  source: Source
  id?: string
  version?: string
  /** Unknown when it was not imported. */
  api?: Generation | "dual"
  state: "native" | "bridged" | "failed" | "off"
  /** Why it failed or is off. */
  detail?: string
  /** It would run if plugspan were listed. */
  needsPlugspan?: boolean
  /** The module that runs. */
  file?: string
}

export interface Inspection {
  plugins: PluginReport[]
  /** Faults of the config itself. */
  problems: Problem[]
}

export interface InspectRequest extends LoadOptions {
  /** The identities of the only sources to import. */
  only?: string[]
}

function inChild(request: InspectRequest): Promise<Inspection> {
  const { directory, env = process.env, progress } = request
  return askChild(
    "manage/inspect.entry",
    { ...request, env },
    { directory, env, progress, deadlineMs: START_DEADLINE_MS },
  )
}

/** What becomes of each plugin on that OpenCode. They are imported, in a child process, but not started. */
export async function inspect(host: Generation, options: Omit<InspectRequest, "inside">): Promise<Inspection> {
  const request = { ...options, inside: host }
  try {
    return await inChild(request)
  } catch {
    // One of them has ended or frozen the process. Alone, each shows whether it is the one.
  }
  const [own, other] = [await discover(host, request), await discover(OTHER[host], request)]
  const sources = new Map(
    [...own.sources, ...other.sources]
      .filter((source) => !isSwitch(source))
      .map((source) => [identity(source), source]),
  )
  const reports = [...sources]
    .filter(([key]) => options.only?.includes(key) ?? true)
    .map(([key, source]) =>
      inChild({ ...request, only: [key] }).then(
        ({ plugins }) => plugins,
        (error: unknown): PluginReport[] => {
          if (isPlugspan(source)) throw error
          return [{ name: nameOf(source, options), source, state: "failed", detail: `on import, ${causeOf(error)}` }]
        },
      ),
    )
  return { plugins: (await Promise.all(reports)).flat(), problems: own.problems }
}
