import fs from "node:fs"
import path from "node:path"
import { pathToFileURL } from "node:url"
import type { Generation } from "../../contract/plugins.ts"
import { LIMIT, PROVIDER, PROVIDER_PACKAGE } from "../../host/model.ts"
import { packageRoot } from "../../platform/package.ts"
import type { Resolved } from "../entries.ts"
import type { Sandbox } from "../sandbox.ts"
import { findPackage } from "./binary.ts"

const V1_PACKAGE = "@opencode-ai/plugin"

/** OpenCode 1 installs its plugin package into each config folder at start, unless a manifest and a lock file list it. */
export function preinstall(sandbox: Sandbox, name: string): void {
  const folder = sandbox.path(name)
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

async function hasDefaultExport(file: string): Promise<boolean> {
  const { parseSync } = await import("oxc-parser")
  const { hasModuleSyntax, staticExports } = parseSync(file, fs.readFileSync(file, "utf8")).module
  const names = staticExports.flatMap(({ entries }) => entries.map(({ exportName }) => exportName))
  return !hasModuleSyntax || names.some(({ kind, name }) => kind === "Default" || name === "default")
}

/** An OpenCode 2 plugin is skipped when a config lists its file, so such a file gets a folder whose index hands it on. */
async function listable(source: string, parent: string, sandbox: Sandbox): Promise<string> {
  if (!path.isAbsolute(source)) return source
  if (!fs.statSync(source).isFile() || !(await hasDefaultExport(source))) return pathToFileURL(source).href
  const folder = path.join(parent, path.parse(source).name)
  const from = `from ${JSON.stringify(source)}`
  sandbox.write({ [`${folder}/index.js`]: `export * ${from}\nexport { default } ${from}\n` })
  return pathToFileURL(folder).href
}

/** The config's `plugin` list. A source is an absolute path or a package spec. */
export async function pluginList(
  plugspan: object | false,
  plugins: readonly Resolved[],
  sandbox: Sandbox,
): Promise<unknown[]> {
  const entries = plugins.map(async ([source, options], index) => {
    if (typeof source !== "string")
      throw new TypeError("createHost: a real OpenCode is another process, so give each plugin as a path")
    const spec = await listable(source, path.join(sandbox.root, "plugins", String(index)), sandbox)
    return options ? [spec, options] : spec
  })
  return [...(plugspan ? [[pathToFileURL(packageRoot).href, plugspan]] : []), ...(await Promise.all(entries))]
}

/** The config that makes OpenCode ask the scripted model. */
export function modelConfig(
  as: Generation,
  id: string,
  baseURL: string,
): Record<string, unknown> & { provider: object } {
  const model = { name: id, tool_call: true, ...(as === "v1" && { temperature: true }), limit: LIMIT }
  return {
    model: `${PROVIDER}/${id}`,
    share: "disabled",
    snapshot: false,
    provider: {
      [PROVIDER]: { npm: PROVIDER_PACKAGE, options: { baseURL, apiKey: "scripted" }, models: { [id]: model } },
    },
  }
}
