import fs from "node:fs"
import path from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import { LIMIT, PROVIDER } from "../../host/model.ts"
import { packageRoot } from "../../platform/package.ts"
import type { Sandbox } from "../sandbox.ts"
import type { HostOptions, PluginEntry } from "../types.ts"
import { findPackage } from "./binary.ts"

const V1_PACKAGE = "@opencode-ai/plugin"

/** OpenCode 1 installs its plugin package into each config folder at start, unless a manifest and a lock file list it. */
function preinstall(sandbox: Sandbox, folder: string): void {
  if (!fs.existsSync(folder) || fs.existsSync(path.join(folder, "package.json"))) return
  const manifest = { dependencies: { [V1_PACKAGE]: "*" } }
  sandbox.write({
    [`${folder}/package.json`]: manifest,
    [`${folder}/package-lock.json`]: { packages: { "": manifest } },
  })
  const link = path.join(folder, "node_modules", V1_PACKAGE)
  const installed = findPackage(V1_PACKAGE)
  fs.mkdirSync(path.dirname(link), { recursive: true })
  if (installed && !fs.existsSync(link)) fs.symlinkSync(installed, link, "junction")
}

/** OpenCode 2 skips a single file that a config names, so the file gets a folder in which it is the index. */
function asFolder(file: string, parent: string): string {
  const { name, ext } = path.parse(file)
  const folder = path.join(parent, name)
  fs.mkdirSync(folder, { recursive: true })
  fs.symlinkSync(file, path.join(folder, ext.includes("t") ? "index.ts" : "index.js"))
  return folder
}

function configEntry(entry: PluginEntry, as: string, scratch: string): unknown {
  const [source, options] = Array.isArray(entry) ? entry : [entry]
  if (typeof source !== "string" && !(source instanceof URL))
    throw new TypeError("createHost: a real OpenCode is another process, so give each plugin as a path")
  const file = String(source).startsWith("file:") ? fileURLToPath(source) : path.resolve(String(source))
  const { href } = pathToFileURL(fs.statSync(file).isFile() && as === "v2" ? asFolder(file, scratch) : file)
  return options ? [href, options] : href
}

/** Writes the global config: the scripted model, plugspan and the plugins under test. */
export function prepareProject(options: HostOptions & { model: string }, sandbox: Sandbox, baseURL: string): void {
  const { as, model, plugins = [], plugspan = {}, globalConfig: { plugin = [], provider, ...rest } = {} } = options
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL, apiKey: "scripted" },
    models: { [model]: { name: model, tool_call: true, ...(as === "v1" && { temperature: true }), limit: LIMIT } },
  }
  sandbox.write({
    "~/.config/opencode/opencode.json": {
      model: `${PROVIDER}/${model}`,
      share: "disabled",
      snapshot: false,
      provider: { [PROVIDER]: scripted, ...(provider as object) },
      plugin: [
        ...(plugspan ? [[pathToFileURL(packageRoot).href, plugspan]] : []),
        ...plugins.map((entry, index) => configEntry(entry, as, path.join(sandbox.root, "plugins", String(index)))),
        ...(plugin as unknown[]),
      ],
      ...rest,
    },
  })
  if (as === "v1")
    for (const folder of ["~/.config/opencode", "~/.opencode", ".opencode"]) preinstall(sandbox, sandbox.path(folder))
}
