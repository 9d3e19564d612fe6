import path from "node:path"
import type { Generation } from "../../contract/plugins.ts"
import { isWithin } from "../../platform/folders.ts"
import type { Package } from "../model/packages.ts"
import type { Outline } from "../model/project.ts"
import { HOST } from "../model/words.ts"
import type { Fault, Place, Rule } from "../rule.ts"

const ADD_SERVER = 'Add "./server" to "exports", with the path of the plugin\'s module.'

/** Whether npm packs the file. It always packs `main`. A pattern with wildcards is judged by its fixed start. */
function isPacked({ json: { files, main }, folder }: Package, file: string): boolean {
  if (!Array.isArray(files) || (typeof main === "string" && path.resolve(folder, main) === file)) return true
  return files.some((pattern) => {
    const [start = "", ...wild] = String(pattern).split(/[*?{[]/)
    const target = path.join(folder, start).replace(/[\\/]$/, "")
    return wild.length > 0 ? file.startsWith(target) : isWithin(target, file)
  })
}

function* faultsOf(owner: Package, entries: Outline[]): Iterable<Fault<Place>> {
  const { source, json, entry, folder } = owner
  const plugins = entries.flatMap((each) => each.plugins)
  const hosts = (["v1", "v2"] as Generation[]).filter(
    (host) => plugins.length === 0 || plugins.some(({ api, dual }) => dual || api === host),
  )
  const at = { source, keys: [json.exports ? "exports" : json.main ? "main" : "name"] }
  const blind = hosts.filter((host) => !entry[host])
  if (blind.length > 0 && (plugins.length > 0 || (blind.length === 2 && (json.main || json.exports) && !json.bin))) {
    yield {
      at,
      message: `${blind.map((host) => HOST[host]).join(" and ")} cannot find the plugin's module in this package`,
      consequence: "The package installs, and the plugin does not load.",
      fix: entry.v2 ? `OpenCode 1 reads only "main" and "./server". ${ADD_SERVER}` : ADD_SERVER,
    }
  }
  const needed = owner.isBuilt ? hosts.flatMap((host) => entry[host] ?? []) : entries.flatMap(({ closure }) => closure)
  const left = needed.find((file) => file.startsWith(folder + path.sep) && !isPacked(owner, file))
  if (left && plugins.length > 0) {
    yield {
      at: { source, keys: ["files"] },
      message: `"files" leaves out ${path.relative(folder, left)}`,
      consequence: "The plugin works in this folder, and fails to load once it is installed.",
      fix: 'Add it to "files".',
    }
  }
}

export default {
  id: "package-entry",
  severity: "error",
  summary: "A package does not lead OpenCode to its plugin",
  *checkProject({ manifests, entries, packages }) {
    for (const owner of manifests) {
      const own = entries.filter(
        ({ file, origin }) =>
          owner.entryFiles.includes(file) || (origin === "loose" && packages.owning(file) === owner),
      )
      const isPackage =
        owner.json.name &&
        !owner.json.workspaces &&
        (owner.saysPlugin ||
          own.some(({ origin, plugins }) => origin !== "loose" && plugins.length > 0) ||
          (own.length > 0 && (owner.json.main ?? owner.json.exports)))
      if (isPackage) yield* faultsOf(owner, own)
    }
  },
} satisfies Rule
