// The layouts in which the two OpenCodes keep plugin packages.
import { createHash } from "node:crypto"
import { existsSync, readdirSync } from "node:fs"
import path from "node:path"
import type { Generation } from "../contract/plugins.ts"
import type { Env } from "./options.ts"
import { opencodeFolder } from "./places.ts"
import { isFolder, manifestIn, parseSpec } from "./sources.ts"

const GIT =
  /^(git(\+\w+)?:|git@|(github|gitlab|bitbucket|gist):|[\w-][\w.-]*\/[\w.-]+(#|$))|^https:\/\/(github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\/[^/]+\/?(#|$)/

/** The spec without the `name@` in front of it. */
export const addressOf = (spec: string): string => parseSpec(spec).version ?? spec

export const isGit = (spec: string): boolean => GIT.test(addressOf(spec))

const safeName = (name: string): string => (process.platform === "win32" ? name.replace(/[<>:"|?*]/g, "_") : name)

function v2GitName(spec: string): string {
  const last =
    spec
      .replace(/#.*/, "")
      .replace(/\.git$/i, "")
      .split(/[/:\\]/)
      .at(-1) ?? ""
  const slug = last.replace(/(?:%[\da-f]{2}|[^\w.-])+/gi, "-").replace(/^-+|-+$/g, "") || "repository"
  return `git-${slug}-${createHash("sha256").update(spec).digest("hex").slice(0, 12)}`
}

/** The folder for a spec. OpenCode 1 installs into it, and OpenCode 2 into folders in it, named by their time. */
export function cacheSlot(host: Generation, spec: string, env?: Env): string {
  const full = parseSpec(spec).name === spec ? `${spec}@latest` : spec
  const name = host === "v2" && isGit(spec) ? v2GitName(spec) : safeName(full)
  const root = path.join(opencodeFolder("cache", env), host === "v1" ? "packages" : "npm")
  const slot = path.join(root, name)
  if (!slot.startsWith(root + path.sep)) throw new Error(`"${spec}" is not a package name`)
  return slot
}

export const stampsIn = (slot: string): number[] =>
  (isFolder(slot) ? readdirSync(slot) : []).filter((name) => /^\d+$/.test(name)).map(Number)

/** The package that was installed into a folder. */
export function packageIn(root: string, spec: string): string | undefined {
  const name = parseSpec(spec).name ?? Object.keys(manifestIn(root)?.dependencies ?? {})[0]
  const folder = name && path.join(root, "node_modules", name)
  return folder && existsSync(path.join(folder, "package.json")) ? folder : undefined
}

/** The package's folder, if that OpenCode has it. */
export function cachedPackage(host: Generation, spec: string, env?: Env): string | undefined {
  const slot = cacheSlot(host, spec, env)
  return packageIn(host === "v1" ? slot : path.join(slot, String(Math.max(0, ...stampsIn(slot)))), spec)
}
