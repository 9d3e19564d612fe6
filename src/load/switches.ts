import path from "node:path"
import { isRecord } from "../contract/record.ts"
import type { Generation } from "../contract/plugins.ts"
import { matchesWildcard } from "../contract/wildcard.ts"
import { type Document, type Json } from "./documents.ts"
import type { Env, Source } from "./options.ts"
import { managedFolder } from "./places.ts"
import { identity, isPlugspan } from "./sources.ts"

/** The key on a policy that only keeps OpenCode 2 from trying a plugin that plugspan runs. OpenCode ignores it. */
export const BRIDGED_MARK = "plugspan"

export interface Policy {
  resource: string
  effect: "allow" | "deny"
  origin: string
  bridged: boolean
}

function policiesIn({ data, path: origin }: Document): Policy[] {
  const lists = [isRecord(data?.experimental) && data.experimental.policies, data?.policies]
  return lists
    .flatMap((list) => (Array.isArray(list) ? list.filter(isRecord) : []))
    .flatMap((rule: Json) => {
      const { action, effect } = rule
      const prefix = action === "plugin.use" ? "" : action === "integration.use" ? "plugin:" : undefined
      if (prefix === undefined || typeof rule.resource !== "string" || !rule.resource.startsWith(prefix)) return []
      if (effect !== "allow" && effect !== "deny") return []
      return { resource: rule.resource.slice(prefix.length), effect, origin, bridged: BRIDGED_MARK in rule }
    })
}

/** The `plugin.use` policies, weakest first: broader config outranks the project's, and managed config all. */
export function policiesOf(documents: Document[], env: Env): Policy[] {
  const managed = documents.filter(({ kind, base }) => kind === "preferences" || base === managedFolder(env))
  return [...documents.filter((document) => !managed.includes(document)).toReversed(), ...managed].flatMap(policiesIn)
}

/** What a policy's `resource` is matched against: the path, or the spec without its version. */
export function policyTarget({ kind, target }: Source): string {
  const at = target.lastIndexOf("@")
  return (kind === "package" && at > 0 ? target.slice(0, at) : target).replaceAll("\\", "/")
}

export function denialOf(source: Source, policies: Policy[]): Policy | undefined {
  const target = policyTarget(source)
  const last = policies.findLast(({ resource }) => matchesWildcard(target, resource.replaceAll("\\", "/")))
  return last?.effect === "deny" ? last : undefined
}

export function matchesId(pattern: string, id: string): boolean {
  return pattern === "*" || (pattern.endsWith(".*") ? id.startsWith(pattern.slice(0, -1)) : pattern === id)
}

/** What a switch may call a plugin. Most OpenCode 1 plugins have no id, so their package or file name counts too. */
export function idsOf({ name, id, source }: { name: string; id?: string; source: Source }, api: Generation): string[] {
  if (api === "v2") return id ? [id] : []
  const names = source.kind === "package" ? [name, source.target] : [name, path.basename(name), path.parse(name).name]
  return id ? [id, ...names] : names
}

/**
 * The `-id` entry that leaves a plugin off. A later entry with its id, or listing it again, switches it back on.
 * Until the plugin's id is known, any later name might be that.
 */
export function switchOff(source: Source, ids: string[], entries: Source[], idIsKnown: boolean): Source | undefined {
  const last = entries.findLast((entry) => {
    if (identity(entry) === identity(source)) return true
    if (entry.kind !== "package") return false
    if (!idIsKnown && !entry.target.startsWith("-")) return !isPlugspan(entry)
    return ids.some((id) => matchesId(entry.target.replace(/^-/, ""), id))
  })
  return last?.target.startsWith("-") ? last : undefined
}
