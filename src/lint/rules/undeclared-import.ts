import { isBuiltin } from "node:module"
import path from "node:path"
import { upwards } from "../../load/places.ts"
import { isFolder } from "../../load/sources.ts"
import { isFile } from "../files.ts"
import type { Package } from "../model/packages.ts"
import type { Entry } from "../model/entries.ts"
import type { Survey } from "../model/survey.ts"
import type { Fault, Rule } from "../rule.ts"
import { isNeeded, packageOf } from "../syntax/imports.ts"
import type { Module } from "../syntax/module.ts"

const BUNDLER =
  /\b(bun build|tsup|tsdown|esbuild|rollup|rolldown|vite|webpack|ncc|unbuild|pkgroll|bunup|build\.[cm]?[jt]s)\b/
const AT_RUN_TIME = ["dependencies", "peerDependencies", "optionalDependencies"]
const LOCK_FILES = ["package-lock.json", "bun.lock", "pnpm-lock.yaml", "yarn.lock"]
/** Bun has these built in. */
const IN_BUN = /^(bun|ws|undici|node-fetch)$/

/** OpenCode 2 supplies its own to every plugin. OpenCode 1 installs its own beside local plugins only. */
function isSupplied(name: string, { plugins, origin }: Entry): boolean {
  const runsOnV1 = origin === "tools" || plugins.some(({ api, dual }) => api === "v1" || dual)
  if (name === "@opencode/plugin") return !runsOnV1
  if (name === "effect" && !runsOnV1) return true
  return (
    origin !== "package" && (runsOnV1 || plugins.length === 0) && /^(@opencode-ai\/(plugin|sdk)|zod|effect)$/.test(name)
  )
}

function lists({ json }: Package, name: string, ...sections: string[]): boolean {
  return sections.some((section) => Object.hasOwn(json[section] ?? {}, name))
}

function usesAliases(module: Module, { sources }: Survey): boolean {
  const config = upwards(path.dirname(module.path))
    .map((folder) => path.join(folder, "tsconfig.json"))
    .find(isFile)
  return /"(paths|baseUrl)"/.test((config && sources.read(config)?.text) ?? "")
}

/** Whether another dependency brings the package along today. */
function comesAlong(name: string, module: Module, { sources }: Survey): boolean {
  return upwards(path.dirname(module.path)).some((folder) => {
    const lock = LOCK_FILES.map((file) => path.join(folder, file)).find(isFile)
    return isFolder(path.join(folder, "node_modules", name)) || (!!lock && !!sources.read(lock)?.text.includes(name))
  })
}

function lack(
  name: string,
  module: Module,
  entry: Entry,
  survey: Survey,
): Omit<Fault, "at" | "consequence"> | undefined {
  const around = survey.packages.around(module.path)
  if (around.some((each) => each.json.name === name || lists(each, name, ...AT_RUN_TIME))) return undefined
  const owner = entry.origin === "package" ? survey.packages.owning(entry.module.path) : undefined
  if (around.some((each) => lists(each, name, "devDependencies"))) {
    if (!owner || (owner.isBuilt && BUNDLER.test(JSON.stringify(owner.json.scripts ?? "")))) return undefined
    return { message: `"${name}" is only in devDependencies, which users do not get`, fix: "Move it to dependencies." }
  }
  if (usesAliases(module, survey)) return undefined
  return {
    // A lone file may yet be put into a project that has the package.
    severity: entry.origin === "loose" || comesAlong(name, module, survey) ? "warning" : undefined,
    message: `"${name}" is in no package.json`,
    fix: `Add it to the dependencies in ${owner ? "package.json" : ".opencode/package.json"}.`,
  }
}

export default {
  id: "undeclared-import",
  severity: "error",
  summary: "A plugin imports a package that will not be installed",
  *check(survey) {
    for (const [module, entry] of survey.loadedModules) {
      for (const each of module.imports) {
        const name = !isBuiltin(each.specifier) && packageOf(each.specifier)
        if (!name || IN_BUN.test(name) || isSupplied(name, entry)) continue
        const lacking = lack(name, module, entry, survey)
        if (!lacking || !isNeeded(module, each)) continue
        yield {
          at: { source: module, start: each.start, end: each.end },
          consequence: "Unless another package happens to bring it, the import fails and the plugin does not load.",
          ...lacking,
        }
      }
    }
  },
} satisfies Rule
