// Makes an OpenCode 1 package a dual one, by putting a new entry in front of its code.
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { isRecord } from "../contract/record.ts"
import { type Json } from "../load/documents.ts"
import { isFile } from "../lint/files.ts"
import { layoutOf } from "../lint/model/layout.ts"
import { type Package, Packages } from "../lint/model/packages.ts"
import { callsEveryExport, type Plugin } from "../lint/model/plugins.ts"
import { survey } from "../lint/model/survey.ts"
import { Sources } from "../lint/sources.ts"
import { packageRoot } from "../platform/package.ts"
import { editManifest } from "./manifest.ts"
import { npm } from "./npm.ts"
import { BUNDLER, templateFile } from "./scaffold.ts"

export const DUAL_FOLDER = "dual"

interface V1Package {
  owner: Package
  /** The file that OpenCode imports. */
  entry: string
  plugins: Plugin[]
}

/** Reads a package, and throws unless it can be made a dual one. */
export async function v1Package(folder: string): Promise<V1Package> {
  const manifest = path.join(folder, "package.json")
  if (!isFile(manifest)) throw new Error(`--from takes the folder of a package, and there is no ${manifest}`)
  if (fs.existsSync(path.join(folder, DUAL_FOLDER))) throw new Error(`${path.join(folder, DUAL_FOLDER)} exists already`)
  const sources = new Sources()
  const packages = new Packages(sources)
  const layout = await layoutOf([manifest], new Set(), sources, packages)
  const [owner] = layout.manifests
  if (!owner) throw new Error(`${manifest}: ${sources.unreadable[0]?.cause}`)
  const entry = owner.entry.v1 ?? owner.entry.v2
  const [found] = survey(owner.entryFiles, { as: undefined, layout, sources, packages }).entries
  const all = found?.plugins ?? []
  if (all.some(({ api, dual }) => api === "v2" || dual)) throw new Error(`${folder} runs on OpenCode 2 already`)
  if (!entry || !found || all.length === 0)
    throw new Error(`no OpenCode 1 plugin was found at the entry of ${folder}. "plugspan lint" may say why.`)
  const plugins = callsEveryExport(found.module) ? all : all.slice(0, 1)
  for (const hook of ["auth", "provider"]) {
    if (plugins.filter(({ hooks }) => hooks.some(({ name }) => name === hook)).length < 2) continue
    throw new Error(`several exports of ${folder} have the "${hook}" hook, and one dual plugin can have only one`)
  }
  return { owner, entry, plugins }
}

function serverModule(id: string, entry: string, plugins: readonly Plugin[]): string {
  // OpenCode 1 starts a module's exports in the order of their names.
  const factories = plugins
    .map(({ export: { name }, definition }) => `plugin.${name}${definition ? ".server" : ""}`)
    .sort()
  const server = factories.length > 1 ? `together([${factories.join(", ")}])` : factories[0]
  return `// The entry for both OpenCodes. plugspan/ holds plugspan's bridge, bundled by "plugspan new --from".
import * as plugin from ${JSON.stringify(entry)}
import { dualFromV1 } from "./plugspan/index.mjs"
${factories.length > 1 ? `\n${templateFile("together.js").replace("export ", "")}` : ""}
export default dualFromV1({ id: ${JSON.stringify(id)}, server: ${server} })
`
}

/** The package gains no dependency: plugspan need not be in any registry, and the package's own build stays as it is. */
function bundleBridge(into: string): void {
  const work = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-new-"))
  const from = (file: string): string => JSON.stringify(path.join(packageRoot, "src", file))
  const output = { dir: into, entryFileNames: "[name].mjs", chunkFileNames: "[name]-[hash].mjs", minify: true }
  try {
    fs.writeFileSync(path.join(work, "index.js"), `export { dualFromV1 } from ${from("bridge/dual/from-v1.ts")}`)
    fs.writeFileSync(path.join(work, "tui.js"), `export { default } from ${from("tui.ts")}`)
    fs.writeFileSync(path.join(work, "base.mjs"), templateFile("rolldown.config.js"))
    const overrides = JSON.stringify({ input: ["index.js", "tui.js"], output })
    fs.writeFileSync(
      path.join(work, "config.mjs"),
      `import base from "./base.mjs"\nexport default { ...base, ...${overrides} }`,
    )
    npm(work, "exec", "--yes", "--ignore-scripts", `--package=${BUNDLER}`, "--", "rolldown", "-c", "config.mjs")
  } finally {
    fs.rmSync(work, { recursive: true })
  }
}

function withDualEntry(manifest: Json, entry: string): Json {
  const { exports, files } = manifest
  const isMap = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."))
  // A package without exports lets any of its files be imported.
  const before = isMap ? exports : exports ? { ".": exports } : { ".": entry, "./*": "./*" }
  return {
    ...manifest,
    exports: {
      ...before,
      "./server": `./${DUAL_FOLDER}/server.mjs`,
      "./tui": before["./tui"] ?? `./${DUAL_FOLDER}/plugspan/tui.mjs`,
    },
    ...(Array.isArray(files) && { files: [...files, DUAL_FOLDER] }),
  }
}

/** Adds `dual/` to the package and points its `./server` there. */
export function convert({ owner, entry, plugins }: V1Package): void {
  const { folder } = owner
  const relative = path.relative(folder, entry).replaceAll(path.sep, "/")
  const id = String(owner.json.name ?? path.basename(folder))
  bundleBridge(path.join(folder, DUAL_FOLDER, "plugspan"))
  fs.writeFileSync(path.join(folder, DUAL_FOLDER, "server.mjs"), serverModule(id, `../${relative}`, plugins))
  editManifest(folder, (manifest) => withDualEntry({ name: id, ...manifest }, `./${relative}`))
}
