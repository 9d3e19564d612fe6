import path from "node:path"
import { OTHER } from "../../contract/names.ts"
import type { V1Plugin, V2Plugin } from "../../contract/plugins.ts"
import { type Gathered, statusesOf } from "../../host/gather.ts"
import { PROVIDER, type ScriptedModel } from "../../host/model.ts"
import type { Standalone } from "../../host/start.ts"
import type { Recorder } from "../../testing/player.ts"
import { modelConfig, pluginList, preinstall } from "../../testing/real/project.ts"
import { startReal } from "../../testing/real/start.ts"
import { Sandbox } from "../../testing/sandbox.ts"
import type { Job } from "./job.ts"

const GLOBAL_CONFIG = "~/.config/opencode"

/** Runs the installed OpenCode in the user's project. Its sessions go to a temporary folder, and no real model is reachable. */
export async function startInstalled(
  job: Job,
  gathered: Gathered,
  model: ScriptedModel,
  observer: Recorder,
): Promise<Standalone> {
  const { as, directory } = job
  const scratch = new Sandbox()
  async function prepare(modelUrl: string): Promise<NodeJS.ProcessEnv> {
    const needsBridge = gathered[OTHER[as]].length > 0 && !gathered.plugspan
    const plugin = await pluginList(
      needsBridge && {},
      job.plugins.map((source) => [source, job.options]),
      scratch,
    )
    const scripted = modelConfig(as, model.id, modelUrl)
    scratch.write({ [`${GLOBAL_CONFIG}/opencode.json`]: {} })
    preinstall(scratch, GLOBAL_CONFIG)
    return {
      ...process.env,
      ...(job.plugins.length > 0 && {
        XDG_CONFIG_HOME: path.dirname(scratch.path(GLOBAL_CONFIG)),
        OPENCODE_CONFIG: undefined,
        OPENCODE_CONFIG_DIR: undefined,
        OPENCODE_DISABLE_PROJECT_CONFIG: "1",
      }),
      XDG_DATA_HOME: scratch.path("~/data"),
      XDG_STATE_HOME: scratch.path("~/state"),
      NO_PROXY: ["127.0.0.1", process.env.NO_PROXY ?? process.env.no_proxy].filter(Boolean).join(),
      OPENCODE_DB: undefined,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        ...scripted,
        plugin,
        small_model: scripted.model,
        enabled_providers: [PROVIDER],
      }),
    }
  }
  const driver = await startReal({ as, directory, model, observer, prepare }).catch((error: unknown) => {
    scratch.remove()
    throw error
  })

  // A real OpenCode tells only its log that a plugin failed.
  function faultOf(plugin: V1Plugin | V2Plugin): string | undefined {
    const names = [plugin.name, plugin.file, `/plugins/${job.plugins.indexOf(plugin.file)}/`]
    const complaint = gathered[as].some((own) => own === plugin)
      ? /failed to load plugin/i
      : /plugspan: .* while starting/
    return observer.logs.find(({ line }) => complaint.test(line) && names.some((name) => line.includes(name)))?.line
  }
  return {
    ...driver,
    get problems() {
      const logged = observer.logs.flatMap(({ level, message }) => {
        const [, subject, cause] = /^plugspan: (.+?): (.*)/s.exec(message) ?? []
        return level === "error" && subject && cause ? [{ subject, cause }] : []
      })
      return [
        ...gathered.problems,
        ...logged.filter(({ subject }) => !gathered.problems.some((known) => known.subject === subject)),
      ]
    },
    get plugins() {
      return statusesOf(as, gathered, faultOf)
    },
    close: () => driver.close().finally(() => scratch.remove()),
  }
}
