import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { causeOf, type Problem } from "../../contract/reporter.ts"
import { gather, type Gathered } from "../../host/gather.ts"
import { ScriptedModel } from "../../host/model.ts"
import { importHost, type Standalone, startStandalone } from "../../host/start.ts"
import { bun } from "../../platform/bun.ts"
import { createPlayer, Recorder } from "../../testing/player.ts"
import type { Imported, Job, Orders, Report } from "./job.ts"
import { recordInto, type TracedHook } from "./trace.ts"

/** Holds one version of the plugins, from their import to their cleanup. */
export class Stage implements Orders {
  readonly #hooks: TracedHook[] = []
  readonly #strays: Problem[] = []
  #job!: Job
  #gathered!: Gathered
  #model!: ScriptedModel
  #recorder!: Recorder
  #host?: Promise<Standalone>

  /** Takes an error that nothing caught, such as one in a plugin's timer. */
  stray(error: unknown): void {
    this.#strays.push({ subject: "uncaught error", cause: (error as Error | undefined)?.stack ?? causeOf(error) })
  }

  async import(job: Job): Promise<Imported> {
    const plugins = job.plugins.map((source) => [source, job.options] as const)
    this.#job = job
    this.#model = new ScriptedModel(job.as, job.model)
    this.#recorder = new Recorder(job.answer)
    if (!job.real) await importHost(job.as)
    this.#gathered = await gather({
      ...job,
      env: process.env,
      plugins,
      discover: plugins.length === 0,
      progress: console.error,
    })
    return { problems: this.#gathered.problems, files: this.#gathered.files }
  }

  async #start(): Promise<Standalone> {
    const [model, observer] = [this.#model, this.#recorder]
    if (this.#job.real) return (await import("./real.ts")).startInstalled(this.#job, this.#gathered, model, observer)
    const dataFolder = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-"))
    process.once("exit", () => fs.rmSync(dataFolder, { recursive: true, force: true }))
    const runningCall = (): string | undefined => {
      return [...model.replies.values()].findLast(({ calls }) => calls.length > 0)?.calls[0]?.id
    }
    const tracer = recordInto(this.#hooks, runningCall)
    return startStandalone(
      { as: this.#job.as, directory: this.#job.directory, env: process.env, dataFolder, model, observer, tracer },
      this.#gathered,
    )
  }

  async play(): Promise<Report> {
    const { as, real, calls, prompt, command, agent } = this.#job
    const broken = this.#gathered.brokenConfig
    if (broken) throw new Error(`no call runs without the rules of ${broken.subject}: ${broken.cause}`)
    const host = await (this.#host ??= this.#start())
    const player = createPlayer(host, this.#model, this.#recorder)
    const turn = await (command
      ? player.command(command.name, command.args, calls)
      : player.turn(prompt, calls, { agent }))
    const skipped = calls
      .slice(turn.calls.length)
      .map(({ tool, args = {} }) => ({ id: "", tool, args, status: "skipped" as const, output: "" }))
    return {
      version: 1,
      as,
      runtime: real ? "opencode" : bun ? "bun" : "node",
      plugins: host.plugins,
      problems: [...host.problems, ...this.#strays.splice(0)],
      tools: Object.values(turn.tools).map(({ name, description, parameters }) => ({ name, description, parameters })),
      system: turn.system,
      prompt: turn.requests.find(({ session }) => session === turn.session)?.user.join("\n") ?? "",
      calls: [...turn.calls, ...skipped],
      error: turn.error,
      hooks: this.#hooks.splice(0),
      permissions: this.#recorder.permissions.splice(0),
      toasts: this.#recorder.toasts.splice(0),
      logs: real
        ? this.#recorder.logs.filter(({ level, line }) => level !== "info" || line.includes("service="))
        : this.#recorder.logs.splice(0),
    }
  }

  async stop(): Promise<Problem[]> {
    const host = await this.#host?.catch(() => undefined)
    const known = host?.problems.length
    await host?.close()
    return [...(host?.problems.slice(known) ?? []), ...this.#strays]
  }
}
