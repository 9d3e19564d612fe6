import { createRequire, register } from "node:module"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads"
import type { Attempt, Imported } from "./import.ts"
import { packageRoot } from "./package.ts"
import { packageOf, standIns } from "./stand-ins.ts"

const here = (name: string): string => path.join(packageRoot, "src/platform", name)
const nativeImport: (url: string) => Promise<Imported["module"]> = createRequire(import.meta.url)(
  here("native-import.cjs"),
)

const { port1: hooks, port2: port } = new MessageChannel()
register(pathToFileURL(here("node-hooks.js")), { data: { port }, transferList: [port] })

const suppliedTo = new Map<string, string[]>()

function readSupplies(): void {
  for (let next = receiveMessageOnPort(hooks); next; next = receiveMessageOnPort(hooks)) {
    const { importer, specifier } = next.message as { importer: string; specifier: string }
    suppliedTo.set(importer, [...(suppliedTo.get(importer) ?? []), packageOf(specifier)])
  }
}

export async function importOnce({ file, sources, fresh }: Attempt): Promise<Imported> {
  hooks.postMessage(standIns)
  // Node cannot forget a module, so new code needs a new URL. The hooks hand the query on to the helpers.
  const module = await nativeImport(pathToFileURL(file).href + (fresh ? `?plugspan=${process.hrtime.bigint()}` : ""))
  readSupplies()
  const supplied = suppliedTo.size > 0 ? [...sources().keys()].flatMap((name) => suppliedTo.get(name) ?? []) : []
  return { module, supplied: [...new Set(supplied)] }
}
