import type { Generation, Tracer, V2Plugin } from "../contract/plugins.ts"
import type { Problem, Reporter } from "../contract/reporter.ts"
import { createReporter } from "../portable/reporter.ts"
import type { V1Runtime } from "../v1/runtime.ts"
import type { V2Runtime } from "../v2/runtime.ts"
import { Activity } from "./activity.ts"
import type { Driver, PluginStatus } from "./driver.ts"
import { type Gathered, statusesOf } from "./gather.ts"
import { BRIDGE, type Setting, type World } from "./world.ts"

/** A host of one generation, once its plugins have started. */
export interface Started {
  driver: Driver
  /** That of the other generation is the bridge's. */
  runtimes: { v1?: V1Runtime; v2?: V2Runtime }
}

export interface Standalone extends Driver {
  plugins: PluginStatus[]
  /** Everything that did not load or run so far. */
  problems: Problem[]
}

const hosts: Partial<Record<Generation, Promise<typeof import("./as-v1/index.ts")>>> = {}

/** Once a plugin has been imported on Node, each import waits for the thread of the module hooks. So do this first. */
export function importHost(as: Generation): Promise<typeof import("./as-v1/index.ts")> {
  return (hosts[as] ??= as === "v1" ? import("./as-v1/index.ts") : import("./as-v2/index.ts"))
}

function reporterFor({ observer }: Setting, problems: Problem[]): ReturnType<typeof createReporter> {
  const reporter = createReporter({
    toast: (toast) => observer.toast(toast),
    log: (level, message, extra) =>
      observer.log({ level, message, line: extra ? `${message} ${JSON.stringify(extra)}` : message }),
  })
  return {
    ...reporter,
    problem(problem) {
      if (!problems.some(({ subject, cause }) => subject === problem.subject && cause === problem.cause))
        problems.push(problem)
      reporter.problem(problem)
    },
  }
}

/** Keeps track of event hooks, which nobody awaits, and leaves the bridge's own hooks out of the trace. */
function tracerFor({ tracer }: Setting, activity: Activity): Tracer {
  return (call, run) => {
    const running = tracer && call.plugin !== BRIDGE ? tracer(call, run) : run()
    if (call.hook === "event") activity.track(running)
    return running
  }
}

async function builtIns(options: object, reporter: Reporter): Promise<V2Plugin[]> {
  if (Object.keys(options).length === 0) return []
  const { enabledPlugins } = await import("../plugins/index.ts")
  return (await enabledPlugins(options, reporter)).map((definition) => ({
    name: definition.id,
    file: definition.id,
    definition,
  }))
}

/** Starts gathered plugins in a host that behaves as the OpenCode of the setting. */
export async function startStandalone(
  setting: Setting,
  gathered: Gathered,
): Promise<Standalone & Pick<Started, "runtimes">> {
  const { as } = setting
  const problems: Problem[] = []
  const reporter = reporterFor(setting, problems)
  const activity = new Activity()
  const world: World = {
    ...setting,
    worktree: gathered.worktree,
    reporter,
    activity,
    tracer: tracerFor(setting, activity),
  }

  const own = await builtIns(gathered.plugspan ?? {}, reporter)
  const { start } = await importHost(as)
  const { driver, runtimes } = await reporter.together(() => {
    gathered.problems.forEach(reporter.problem)
    return start(world, gathered, own)
  })
  await activity.settle()

  const running = new Set<unknown>([
    ...(runtimes.v1?.running.filter(({ hooks }) => hooks.length > 0) ?? []).map(({ plugin }) => plugin),
    ...(runtimes.v2?.plugins.filter(({ failure }) => !failure) ?? []).map(({ plugin }) => plugin),
  ])
  const plugins = statusesOf(as, { ...gathered, v2: [...gathered.v2, ...own] }, (plugin) =>
    running.has(plugin)
      ? undefined
      : (problems.find(({ subject }) => subject === plugin.name)?.cause ?? "it returned no hooks"),
  )
  const settling =
    <Args extends unknown[]>(method: (...args: Args) => Promise<void>) =>
    (...args: Args) =>
      method(...args).finally(() => activity.settle())
  return {
    ...driver,
    problems,
    plugins,
    runtimes,
    prompt: settling(driver.prompt),
    command: settling(driver.command),
    compact: settling(driver.compact),
    close: () => activity.close().then(driver.close),
  }
}
