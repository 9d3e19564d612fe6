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

/** OpenCode 2 skips a single file that a config names, so the file gets a folder whose index hands it on. */
function asFolder(file: string, parent: string, sandbox: Sandbox): string {
  const folder = path.join(parent, path.parse(file).name)
  const from = `from ${JSON.stringify(file)}`
  sandbox.write({ [`${folder}/index.js`]: `import * as all ${from}\nexport * ${from}\nexport default all.default\n` })
  return folder
}

/** The config's `plugin` list. A source is an absolute path or a package spec. */
export function pluginList(
  as: Generation,
  plugspan: object | false,
  plugins: readonly Resolved[],
  sandbox: Sandbox,
): unknown[] {
  const entries = plugins.map(([source, options], index) => {
    if (typeof source !== "string")
      throw new TypeError("createHost: a real OpenCode is another process, so give each plugin as a path")
    const isLoneFile = as === "v2" && path.isAbsolute(source) && fs.statSync(source).isFile()
    const target = isLoneFile ? asFolder(source, path.join(sandbox.root, "plugins", String(index)), sandbox) : source
    const spec = path.isAbsolute(target) ? pathToFileURL(target).href : target
    return options ? [spec, options] : spec
  })
  return [...(plugspan ? [[pathToFileURL(packageRoot).href, plugspan]] : []), ...entries]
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
