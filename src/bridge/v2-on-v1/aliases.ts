// OpenCode 1 fixes its tools' names at start. A tool gets another by renaming it in the request, and back in the answer.
import { LineSplitter } from "../../platform/lines.ts"

/** New names by old ones. */
export type Aliases = ReadonlyMap<string, string>

/** Members that hold a call's arguments, its result or a schema, where `name` means something else. */
const DATA = /^(args|input|input_schema|parameters|parametersJsonSchema|response)$/

/**
 * Renames the tools and calls in a request or an answer, whatever its protocol. At the root, `input` is the history and
 * `response` the answer.
 */
export function renameTools(node: unknown, aliases: Aliases, isRoot = true): void {
  if (typeof node !== "object" || node === null) return
  for (const [key, member] of Object.entries(node)) {
    if (key === "name" && aliases.has(member)) Reflect.set(node, key, aliases.get(member))
    else if (isRoot || !DATA.test(key)) renameTools(member, aliases, false)
  }
}

function renameInLine(line: string, aliases: Aliases): string {
  if (![...aliases.keys()].some((name) => line.includes(`"${name}"`))) return line
  const [, prefix, json] = /^(data: ?|)(\{.*\})$/s.exec(line) ?? []
  try {
    const frame: unknown = JSON.parse(json ?? "")
    renameTools(frame, aliases)
    return prefix + JSON.stringify(frame)
  } catch {
    return line
  }
}

/** The model's answer, with its calls under the names that OpenCode 1 knows. */
export function withOwnNames(response: Response, aliases: Aliases): Response {
  if (!response.ok || !response.body) return response
  const own = new Map(Array.from(aliases, ([name, alias]) => [alias, name]))
  const splitter = new LineSplitter()
  const renaming = new TransformStream<string, string>({
    transform(chunk, controller) {
      const lines = splitter.take(chunk)
      controller.enqueue(lines.map((line) => `${renameInLine(line, own)}\n`).join(""))
    },
    flush: (controller) => controller.enqueue(renameInLine(splitter.unfinished, own)),
  })
  const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(renaming)
  return new Response(text.pipeThrough(new TextEncoderStream()), response)
}
