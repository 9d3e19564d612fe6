/** A tool's result as OpenCode 1's hooks see it. */
export interface V1Result {
  title: string
  output: string
  metadata: Record<string, unknown>
  attachments?: V1Attachment[]
}

export interface V1Attachment {
  type: "file"
  mime: string
  url: string
  filename?: string
}

export type Content = { type: "text"; text: string } | { type: "file"; uri: string; mime: string; name?: string | null }

/** A tool's result as OpenCode 2's hooks see it. Code mode hands `output` to the script. */
export interface V2Result {
  content?: string | readonly Content[]
  output?: unknown
  metadata?: Record<string, unknown>
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "")
}

export function contentOf({ content, output }: V2Result): readonly Content[] {
  if (typeof content === "string") return [{ type: "text", text: content }]
  return content?.length ? content : [{ type: "text", text: asText(output) }]
}

export function contentToV1(content: readonly Content[]): Pick<V1Result, "output" | "attachments"> {
  let output: string | undefined
  let attachments: V1Attachment[] | undefined
  for (const item of content) {
    if (item.type === "text") output = output === undefined ? item.text : `${output}\n${item.text}`
    if (item.type !== "file") continue
    attachments ??= []
    attachments.push({ type: "file", mime: item.mime, url: item.uri, ...(item.name && { filename: item.name }) })
  }
  return attachments ? { output: output ?? "", attachments } : { output: output ?? "" }
}

/** `original` is the content that the text and attachments came from. It comes back if they are unchanged. */
export function contentToV2(
  { output, attachments = [] }: Pick<V1Result, "output" | "attachments">,
  original?: readonly Content[],
): readonly Content[] {
  const before = original && contentToV1(original)
  const sameFiles = (files: V1Attachment[] = []): boolean =>
    files.length === attachments.length && files.every((file, at) => file.url === attachments[at]?.url)
  if (original && before?.output === output && sameFiles(before.attachments)) return original
  return [
    { type: "text", text: asText(output) },
    ...attachments.map(({ mime, url, filename }): Content => ({
      type: "file",
      mime,
      uri: url,
      ...(filename && { name: filename }),
    })),
  ]
}

/** OpenCode 2 has no title, so it travels in the metadata. */
export function resultToV1(result: V2Result): V1Result {
  const { title, ...rest } = result.metadata ?? {}
  const titled = typeof title === "string" && title !== ""
  return {
    title: titled ? title : "",
    metadata: titled ? rest : { ...result.metadata },
    ...contentToV1(contentOf(result)),
  }
}

/** Keeps a script in code mode from reading what a hook took out of the text. */
function editedOutput(before: unknown, text: string): unknown {
  if (typeof before === "string") return text
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** `original` is the result that this one was translated from, if any. What OpenCode 1 cannot show is taken from it. */
export function resultToV2(result: V1Result, original?: V2Result): V2Result {
  const before = original && contentOf(original)
  const content = contentToV2(result, before)
  const metadata = { ...result.metadata, ...(result.title && { title: result.title }) }
  const back: V2Result = {
    ...original,
    ...(Object.keys(metadata).length > 0 || original?.metadata ? { metadata } : {}),
  }
  if (content === before) return back
  back.content = content
  if (back.output !== undefined) back.output = editedOutput(back.output, asText(result.output))
  return back
}
