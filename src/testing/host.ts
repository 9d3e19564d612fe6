import fs from "node:fs"
import { ScriptedModel } from "../host/model.ts"
import { createPlayer, Recorder } from "./player.ts"
import { startIsolated } from "./real/isolated.ts"
import { Sandbox } from "./sandbox.ts"
import { startInProcess } from "./standalone.ts"
import type { Host, HostOptions } from "./types.ts"
import { until } from "./until.ts"

/** Starts an OpenCode in a temporary project, with a scripted model. */
export async function createHost(options: HostOptions): Promise<Host> {
  const { as, real = false, config, files = {}, programs = {} } = options
  if (as !== "v1" && as !== "v2")
    throw new TypeError(`createHost: "as" must be "v1" or "v2", not ${JSON.stringify(as)}`)
  const sandbox = new Sandbox()
  const model = new ScriptedModel(as, options.model)
  const recorder = new Recorder(options.permissions)
  try {
    sandbox.write({ ...(config && { "opencode.json": config }), ...files })
    sandbox.fake(programs)
    const start = real ? startIsolated : startInProcess
    const driver = { plugins: [], ...(await start(options, sandbox, model, recorder)) }
    let stopped: Promise<void> | undefined
    const stop = (): Promise<void> => (stopped ??= driver.close())
    const close = (): Promise<void> => stop().finally(() => sandbox.remove())
    return {
      as,
      real: Boolean(real),
      directory: sandbox.directory,
      home: sandbox.home,
      modelUrl: driver.modelUrl,
      plugins: driver.plugins,
      ...createPlayer(driver, model, recorder),
      requests: model.requests,
      events: recorder.events,
      toasts: recorder.toasts,
      logs: recorder.logs,
      permissions: recorder.permissions,
      get commands() {
        return sandbox.commands()
      },
      until,
      read: (file) => fs.readFileSync(sandbox.path(file), "utf8"),
      write: (more) => sandbox.write(more),
      api: driver.api as Host["api"],
      stop,
      close,
      [Symbol.asyncDispose]: close,
    }
  } catch (error) {
    sandbox.remove()
    throw error
  }
}
