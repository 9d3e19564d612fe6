// Starts one plugin on the standalone host, and tells what it registered.
import { V1_HOOKS, V2_HOOKS } from "../contract/hooks.ts"
import { gather } from "../host/gather.ts"
import { ScriptedModel } from "../host/model.ts"
import { type Started, startStandalone } from "../host/start.ts"
import { readConfig } from "../load/config.ts"
import { answerParent } from "../platform/child.ts"
import { settlesWithin } from "../platform/deadline.ts"
import type { Domain } from "../v2/catalogs.ts"
import { CATALOGS } from "../v2/editors.ts"
import { EDITED_BY } from "../v2/tool-editor.ts"
import type { Start, StartRequest } from "./start.ts"

const CLEANUP_MS = 1000

type Registered = Pick<Start, "hooks" | "tools" | "startMs">

function registeredByV1({ v1 }: Started["runtimes"], name: string): Registered | undefined {
  const running = v1?.running.find(({ plugin }) => plugin.name === name)
  if (!running) return undefined
  return {
    hooks: V1_HOOKS.filter((hook) => running.hooks.some((hooks) => hooks[hook])),
    tools: running.hooks.flatMap((hooks) => Object.keys(hooks.tool ?? {})),
    startMs: running.startMs,
  }
}

function registeredByV2({ v2 }: Started["runtimes"], name: string): Registered | undefined {
  const running = v2?.plugins.find(({ plugin }) => plugin.name === name)
  if (!v2 || !running) return undefined
  const hooks = Object.entries(V2_HOOKS).flatMap(([domain, names]) => names.map((hook) => `${domain}.${hook}`))
  const domains = Object.keys(CATALOGS) as Domain[]
  return {
    hooks: [
      ...hooks.filter((hook) => v2.hooks.users(hook).includes(name)),
      ...domains.filter((domain) => v2.catalogs.users(domain).includes(name)).map((domain) => `${domain}.transform`),
      ...(v2.events.wanted() ? ["event.subscribe"] : []),
    ],
    tools: [...v2.catalogs.get("tool").values()].filter((tool) => tool[EDITED_BY] === running).map(({ id }) => id),
    startMs: running.startMs,
  }
}

answerParent(async ({ as, spec, options, dataFolder, ...place }: StartRequest, progress): Promise<Start> => {
  const gathered = await gather({ ...place, as, discover: false, plugins: [[spec, options]] })
  // The deadline is for the start alone.
  progress("")
  gathered.config = (await readConfig(place)).config
  const [name = ""] = gathered.given
  const logged: string[] = []
  const observer = {
    event() {},
    toast() {},
    log: ({ message }: { message: string }) => void logged.push(message),
    permission: async () => "reject" as const,
  }
  const host = await startStandalone(
    { ...place, as, dataFolder, observer, model: new ScriptedModel(as), mcp: false },
    gathered,
  )
  const registered = registeredByV1(host.runtimes, name) ??
    registeredByV2(host.runtimes, name) ?? { hooks: [], tools: [] }
  await settlesWithin(
    CLEANUP_MS,
    host.close().catch(() => {}),
  )

  const failure = host.plugins.find(({ status }) => status === "failed")?.cause
  const prefix = `plugspan: ${name}: `
  const remarks = new Set(logged.flatMap((line) => (line.startsWith(prefix) ? line.slice(prefix.length) : [])))
  return { ...registered, failure, remarks: [...remarks].filter((remark) => remark !== failure) }
})
