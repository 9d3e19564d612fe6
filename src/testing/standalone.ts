import type { Driver, Observer, PluginStatus } from "../host/driver.ts"
import { gather } from "../host/gather.ts"
import type { ScriptedModel } from "../host/model.ts"
import { MODEL_URL } from "../host/request.ts"
import { importHost, startStandalone } from "../host/start.ts"
import { defined, mapValues } from "../translate/records.ts"
import { resolveEntry } from "./entries.ts"
import { withEnvironment } from "./environment.ts"
import type { Sandbox } from "./sandbox.ts"
import type { HostOptions } from "./types.ts"

const XDG_FOLDERS = {
  XDG_CONFIG_HOME: ".config",
  XDG_CACHE_HOME: ".cache",
  XDG_DATA_HOME: ".local/share",
  XDG_STATE_HOME: ".local/state",
}

export async function startInProcess(
  options: HostOptions,
  sandbox: Sandbox,
  model: ScriptedModel,
  observer: Observer,
): Promise<Driver & { modelUrl: string; plugins: PluginStatus[] }> {
  const { as, plugspan, globalConfig } = options
  // On Bun, an imported `homedir` cannot be redirected, so these are spelt out.
  const folders = mapValues(XDG_FOLDERS, (folder) => sandbox.path(`~/${folder}`))
  const place = {
    as,
    directory: sandbox.directory,
    env: defined({ ...sandbox.environment(), ...folders, ...options.env }),
  }
  await importHost(as)
  const given = (options.plugins ?? []).map(resolveEntry)
  if (globalConfig) sandbox.write({ "~/.config/opencode/opencode.json": globalConfig })
  const {
    plugins,
    problems: _,
    runtimes: __,
    ...driver
  } = await withEnvironment(place.env, async () => {
    const gathered = await gather({
      ...place,
      plugspan,
      discover: true,
      plugins: given,
    })
    const host = await startStandalone({ ...place, dataFolder: sandbox.root, model, observer }, gathered)
    // A test must not pass for want of the plugin that it tests.
    const failed = host.plugins.find(({ name, status }) => status === "failed" && gathered.given.includes(name))
    if (!failed) return host
    await host.close()
    throw new Error(`createHost: ${failed.name}: ${failed.cause}`)
  })
  const scoped = mapValues(
    driver,
    (method) =>
      (...args: never[]) =>
        withEnvironment(place.env, () => Reflect.apply(method, driver, args)),
  )
  return { ...(scoped as unknown as Driver), plugins, modelUrl: MODEL_URL }
}
