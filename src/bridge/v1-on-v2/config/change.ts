import { isDeepStrictEqual } from "node:util"
import type { Config } from "@opencode-ai/sdk/v2"
import { isRecord } from "../../../contract/record.ts"
import type * as V1 from "../../../contract/v1.ts"
import type { Bridge } from "../bridge.ts"
import { refusalsTo } from "./refusals.ts"
import { configFaults } from "./schema.ts"

type Path = readonly (string | number)[]

/** What the plugins' `config` hooks did. Both configs are plain JSON, and what plugspan reads of them is valid. */
export interface ConfigChange {
  before: Config
  after: Config
  /** Whether a plugin changed this top-level setting. */
  touches(setting: string): boolean
  /** Tells the user that a setting has no effect, in the name of the plugin that made it. */
  refuse(path: Path, reason: string, quiet?: boolean): void
}

const asJson = (config: V1.Config): Config => JSON.parse(JSON.stringify(config))

function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<string | number, unknown> | undefined)?.[key], root)
}

/** The keys whose values differ, those that were removed included. */
export function changedKeys(before: object | undefined, after: object | undefined): string[] {
  const keys = Object.keys({ ...after, ...before })
  return keys.filter((key) => !isDeepStrictEqual(valueAt(before, [key]), valueAt(after, [key])))
}

/** Removes each invalid value, and each entry that is incomplete without it. */
function dropInvalid(config: Config, refuse: ConfigChange["refuse"]): void {
  for (let issues; (issues = configFaults(config)).length > 0;) {
    const faults = new Map(issues.map(({ path, message }) => [JSON.stringify(path), { fault: path, message }]))
    // Backwards, so that removing an item does not move the next one.
    for (const { fault, message } of [...faults.values()].toReversed()) {
      const path = valueAt(config, fault) === undefined ? fault.slice(0, -1) : fault
      const [holder, key = ""] = [valueAt(config, path.slice(0, -1)), path.at(-1)]
      // The value is wrong on OpenCode 1 too, but the user must learn of a rule that does not hold.
      const quiet = !fault.includes("permission")
      if (valueAt(config, path) !== null)
        refuse(
          fault,
          message.replace(/^\w/, (first) => first.toLowerCase()),
          quiet,
        )
      if (Array.isArray(holder)) holder.splice(Number(key), 1)
      else if (isRecord(holder)) delete holder[key]
    }
  }
}

/** Runs the `config` hooks on the user's config. Returns nothing if they leave it as it is. */
export async function runConfigHooks(bridge: Bridge): Promise<ConfigChange | undefined> {
  const config = await bridge.readConfig()
  const before = asJson(config)
  const steps = [{ plugin: "", config: before }]
  await bridge.runtime.configure(config, (plugin) => steps.push({ plugin, config: asJson(config) }))
  bridge.config = config
  const after = steps.at(-1)?.config ?? before
  // JSON has no place for a provider's own `fetch`.
  const ownFetch = Object.values(config.provider ?? {}).some((provider) => provider?.options?.fetch)
  if (isDeepStrictEqual(before, after) && !ownFetch) return undefined
  const changed = [...changedKeys(before, after), ...(ownFetch ? ["provider"] : [])]

  const report = refusalsTo(bridge.reporter)
  const refuse: ConfigChange["refuse"] = (path, reason, quiet) => {
    const entry = path.slice(0, 2)
    const author = steps.findLast(
      (step, at) => at > 0 && !isDeepStrictEqual(valueAt(step.config, entry), valueAt(steps[at - 1]?.config, entry)),
    )
    if (author) report({ plugin: author.plugin, setting: path.join("."), reason, quiet })
  }
  const change = {
    before: structuredClone(before),
    after: structuredClone(after),
    refuse,
    touches: (setting: string) => changed.includes(setting),
  }
  dropInvalid(change.before, () => {})
  dropInvalid(change.after, refuse)
  return change
}

/** The items that plugins added to a list. OpenCode 2 reads the user's own, so removing one of those is refused. */
export function addedItems({ before, after, refuse }: ConfigChange, path: Path): string[] {
  const [old = [], items = []] = [before, after].map((config) => valueAt(config, path) as string[] | undefined)
  for (const item of old) if (!items.includes(item)) refuse(path, `a plugin cannot remove your "${item}" on OpenCode 2`)
  return [...new Set(items)].filter((item) => !old.includes(item))
}
