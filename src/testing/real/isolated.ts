import type { Observer } from "../../host/driver.ts"
import type { ScriptedModel } from "../../host/model.ts"
import { resolveEntry } from "../entries.ts"
import type { Sandbox } from "../sandbox.ts"
import type { HostOptions } from "../types.ts"
import { modelConfig, pluginList, preinstall } from "./project.ts"
import { startReal } from "./start.ts"

function offline(refuser: string): NodeJS.ProcessEnv {
  return {
    HTTP_PROXY: refuser,
    HTTPS_PROXY: refuser,
    NO_PROXY: "127.0.0.1,localhost",
    npm_config_registry: `${refuser}/registry/`,
    npm_config_fetch_retries: "0",
  }
}

/** Starts a real OpenCode that knows only the sandbox, and whose proxy and registry refuse everything. */
export function startIsolated(
  options: HostOptions,
  sandbox: Sandbox,
  model: ScriptedModel,
  observer: Observer,
): ReturnType<typeof startReal> {
  const { as, real, plugins = [], plugspan = {}, globalConfig: { plugin = [], provider, ...rest } = {} } = options
  async function prepare(modelUrl: string): Promise<NodeJS.ProcessEnv> {
    const scripted = modelConfig(as, model.id, modelUrl)
    sandbox.write({
      "~/.config/opencode/opencode.json": {
        ...scripted,
        provider: { ...scripted.provider, ...(provider as object) },
        plugin: [...(await pluginList(plugspan, plugins.map(resolveEntry), sandbox)), ...(plugin as unknown[])],
        ...rest,
      },
    })
    if (as === "v1")
      for (const folder of ["~/.config/opencode", "~/.opencode", ".opencode"]) preinstall(sandbox, folder)
    return { ...sandbox.environment(), ...offline(new URL(modelUrl).origin), ...options.env }
  }
  return startReal({
    as,
    directory: sandbox.directory,
    model,
    observer,
    prepare,
    binary: typeof real === "string" ? real : undefined,
  })
}
