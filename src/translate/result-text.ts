// The built-in tools whose text the generations lay out differently. Plugins parse OpenCode 1's layout.
import path from "node:path"

const READ = /^Read (file|directory) (.*), (?:(?:lines|entries) (\d+)-(\d+)|0 (?:lines|entries))(?:\n|$)/
const READ_ON = /\n\[Output truncated\. Continue reading with offset: (\d+)\]$/
const SUBAGENT = /^<subagent sessionID="(\w+)" state="completed">\n([^]*)\n<\/subagent>$/

function readToV1(text: string, directory: string): string {
  const [head, type, file = "", first, last = "0"] = READ.exec(text) ?? []
  if (!head) return text
  const tail = READ_ON.exec(text.slice(-100))
  const body = text.slice(head.length, text.length - (tail?.[0].length ?? 0))
  const [tag, noun, whole] =
    type === "file"
      ? ["content", "lines", `\n\n(End of file - total ${last} lines)`]
      : ["entries", "entries", `\n\n(${last} entries)`]
  const end = tail ? `\n\n(Showing ${noun} ${first}-${last}. Use offset=${tail[1]} to continue.)` : whole
  return `<path>${path.resolve(directory, file)}</path>\n<type>${type}</type>\n<${tag}>\n${body}${end}\n</${tag}>`
}

/** A result's text as OpenCode 1's tool of that name lays it out. Text in any other layout comes back as it is. */
export function textToV1(tool: string, text: string, exit: unknown, directory: string): string {
  if (tool === "read") return readToV1(text, directory)
  if (tool === "task")
    return text.replace(SUBAGENT, '<task id="$1" state="completed">\n<task_result>\n$2\n</task_result>\n</task>')
  const trailer = `\nExited with code ${exit}`
  return tool === "bash" && exit && text.endsWith(trailer) ? text.slice(0, -trailer.length) : text
}

/** What the model gets after hooks made `edited` of `shown`: OpenCode 2's own text, if they only added to it. */
export function textToV2(original: string, shown: string, edited: string): string {
  if (edited === shown) return original
  const at = shown === original || shown === "" || typeof edited !== "string" ? -1 : edited.indexOf(shown)
  return at < 0 ? edited : edited.slice(0, at) + original + edited.slice(at + shown.length)
}
