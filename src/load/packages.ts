import { existsSync, mkdirSync, writeFileSync } from "node:fs"
import path from "node:path"
import { WRAPS_SETUP } from "../contract/dual.ts"
import { OTHER } from "../contract/names.ts"
import type { Generation, V2Plugin } from "../contract/plugins.ts"
import { causeOf } from "../contract/reporter.ts"
import { upwards } from "../platform/folders.ts"
import { packageRoot } from "../platform/package.ts"
import { hasStandIn, standIns } from "../platform/stand-ins.ts"
import { effectOfOpenCode1 } from "./effect-copy.ts"
import type { LoadOptions } from "./options.ts"
import { cachedPackage, cacheSlot, isGit } from "./package-cache.ts"
import { manifestIn, withoutCredentials } from "./sources.ts"

/** What OpenCode 2 has built in. They are too large to ship, so they are installed when a plugin first needs them. */
const ON_DEMAND: Record<string, string> = { effect: "effect@4.1.0", "@opencode/plugin": "@opencode/plugin@2.3.0" }
const LOCK = ".plugspan.lock"

async function install(host: Generation, spec: string, { env = process.env, progress }: LoadOptions): Promise<string> {
  const { installPackage, withLock } = await import("./install.ts")
  return withLock(cacheSlot(host, spec, env) + LOCK, async () => {
    const meanwhile = cachedPackage(host, spec, env)
    if (!meanwhile) progress?.(`Installing ${withoutCredentials(spec)}`)
    return meanwhile ?? installPackage(host, spec, env)
  })
}

/**
 * A package's folder. One that OpenCode 2 is about to install itself goes into its cache first, because the other
 * cache may hold an older version, and bridging that while OpenCode 2 runs the newer one would run the plugin twice.
 */
export async function locatePackage(spec: string, hostListsIt: boolean, options: LoadOptions): Promise<string> {
  const { inside, env } = options
  const own = cachedPackage(inside, spec, env)
  if (own) return own
  const other = cachedPackage(OTHER[inside], spec, env)
  if (other && (!hostListsIt || inside === "v1" || options.install === false)) return other
  if (options.install === false) throw new Error("it is not installed yet")
  try {
    return await install("v2", spec, options)
  } catch (error) {
    if (other) return other
    throw new Error(`${withoutCredentials(spec)} could not be installed: ${causeOf(error)}`)
  }
}

export async function fetchPackage(name: string, options: LoadOptions): Promise<string | undefined> {
  const spec = Object.hasOwn(ON_DEMAND, name) && ON_DEMAND[name]
  if (!spec) return undefined
  return locatePackage(spec, false, options).catch((error: unknown) => {
    const older = name === "effect" && effectOfOpenCode1(options.env)
    if (!older) throw new Error(`${causeOf(error)}. To do without the download, install ${spec} beside the plugin`)
    options.progress?.(`Using OpenCode 1's older copy of effect, because ${causeOf(error)}`)
    return older
  })
}

/** A plugin that bundles `effect` does not import it, and still needs a copy to run on. */
export async function effectFolderFor(
  { definition, file }: V2Plugin,
  options: LoadOptions,
): Promise<string | undefined> {
  const hasOwn = [path.dirname(file), packageRoot]
    .flatMap((folder) => upwards(folder))
    .some((folder) => existsSync(path.join(folder, "node_modules/effect")))
  if (typeof definition.effect === "function" && !(WRAPS_SETUP in definition) && !hasOwn && !standIns.folders.effect) {
    const folder = await fetchPackage("effect", options)
    if (folder) standIns.folders.effect = folder
  }
  return standIns.folders.effect
}

function dependenciesOf(folder: string): Record<string, string> {
  const { dependencies, devDependencies } = manifestIn(folder) ?? {}
  return { ...(dependencies as object), ...(devDependencies as object) }
}

function lacksDependencies(folder: string): boolean {
  return Object.keys(dependenciesOf(folder)).some(
    // The plugin packages are supplied, and OpenCode 1 writes its own into every manifest.
    (name) =>
      !(name.endsWith("/plugin") && hasStandIn(name)) &&
      !upwards(folder).some((parent) => existsSync(path.join(parent, "node_modules", name))),
  )
}

/** Installs what a config folder's package.json lists, as OpenCode 1 does at start. It changes no file of the user's. */
export async function installDependencies(folder: string, { env = process.env, progress }: LoadOptions): Promise<void> {
  const lock = path.join(folder, LOCK)
  if (!lacksDependencies(folder) && !existsSync(lock)) return
  const [{ withLock }, { packageManager }] = await Promise.all([import("./install.ts"), import("./package-manager.ts")])
  await withLock(lock, async () => {
    if (!lacksDependencies(folder)) return
    progress?.(`Installing the dependencies in ${folder}`)
    await (await packageManager(env, Object.values(dependenciesOf(folder)).find(isGit))).install(folder)
    mkdirSync(path.join(folder, "node_modules"), { recursive: true })
    writeFileSync(path.join(folder, "node_modules/.gitignore"), "*\n")
  })
}
