// OpenCode 2 shows "plugin failed" for an OpenCode 1 plugin unless a policy denies it. plugspan marks the policies
// that it writes for that, and passes over them when it loads.
import { existsSync } from "node:fs"
import path from "node:path"
import { isRecord } from "../contract/record.ts"
import type { Source } from "../load/options.ts"
import { parseSpec } from "../load/sources.ts"
import { BRIDGED_MARK, policyTarget } from "../load/switches.ts"
import type { ConfigFile } from "./changes.ts"
import type { PluginReport } from "./inspect.ts"
import { inline } from "./jsonc-text.ts"
import { SUFFIX } from "./parked.ts"
import { scopeOf, type Workplace } from "./scope.ts"

const markedResources = (config: ConfigFile): (string | undefined)[] =>
  config.list("policies").map((rule) => (isRecord(rule) && BRIDGED_MARK in rule ? String(rule.resource) : undefined))

/** A project's config is shared between computers, so its policies do not hold the project's own path. */
export function resourceOf(source: Source, config: ConfigFile, place: Workplace): string {
  const relative = path.relative(place.worktree, source.target)
  const isShared = source.kind === "path" && scopeOf(config.file, place) === "project" && !relative.startsWith("..")
  return isShared ? `*/${relative.replaceAll("\\", "/")}` : policyTarget(source)
}

export function removeMarks(config: ConfigFile, isStale: (resource: string) => boolean): void {
  const stale = [...markedResources(config).entries()].filter(
    ([, resource]) => resource !== undefined && isStale(resource),
  )
  if (stale.length > 0 && stale.length === config.list("policies").length) return config.remove(["policies"])
  for (const [index] of stale.toReversed()) config.remove(["policies", index])
}

/** OpenCode 2 cuts a spec at its last "@", so a policy for `git+ssh://git@host/a` would hit every such URL. */
const isSingledOut = ({ kind, target }: Source): boolean =>
  kind === "path" || (kind === "package" && (!target.includes("@") || !!parseSpec(target).name))

const isGone = (resource: string): boolean =>
  path.isAbsolute(resource) && ![resource, resource + SUFFIX].some(existsSync)

/** Marks those of the plugins that only speak OpenCode 1's API, and unmarks those that now speak 2's or are gone. */
export function updateMarks(config: ConfigFile, plugins: PluginReport[], place: Workplace): void {
  const resources = (wanted: (plugin: PluginReport) => unknown): string[] =>
    plugins.filter(wanted).map(({ source }) => resourceOf(source, config, place))
  const native = resources(({ api }) => api === "v2" || api === "dual")
  removeMarks(config, (resource) => native.includes(resource) || isGone(resource))
  const bridged = resources(
    ({ api, source, state, needsPlugspan }) =>
      api === "v1" && isSingledOut(source) && (state !== "failed" || needsPlugspan),
  )
  for (const resource of bridged)
    if (!markedResources(config).includes(resource) && !native.includes(resource))
      config.insert(["policies"], inline({ action: "plugin.use", resource, effect: "deny", [BRIDGED_MARK]: "bridged" }))
}
