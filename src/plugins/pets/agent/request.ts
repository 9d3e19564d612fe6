import type { ProjectEvent } from "../../../portable/project-events.ts"
import { LIMITS } from "../protocol/limits.ts"
import type { Request } from "../protocol/messages.ts"

export type Asked = ProjectEvent<"permission.asked">["data"]
export type ToolInput = Record<string, unknown>

export function clip(text: string, limit: number = LIMITS.line): string {
  return text.length > limit ? `${text.slice(0, limit - 1)}…` : text
}

const textsOf = (...values: unknown[]): string[] => values.filter((value): value is string => typeof value === "string")

function changes({ diff, files }: ToolInput): string[] {
  if (typeof diff === "string") return [diff]
  return Array.isArray(files) ? textsOf(...files.map((file: { patch?: unknown } | null) => file?.patch)) : []
}

function describe({ action, resources, metadata = {}, message }: Asked, input: ToolInput = {}): string {
  const [command] = textsOf(metadata.command, action === "shell" && input.command)
  const [workdir] = command === undefined ? [] : textsOf(input.workdir)
  // The resources of a shell call are its parts, without what joins them. They still show when a hook changed the call.
  const named = resources.filter((resource) => resource !== "*" && !command?.includes(resource))
  const subject = [...textsOf(command), ...named, ...changes(metadata)]
  if (subject.length === 0) subject.push(JSON.stringify(Object.keys(input).length > 0 ? input : metadata, null, 2))
  return [...subject, ...textsOf(workdir && `in ${workdir}`, message)].join("\n\n")
}

/** Nothing that the user would approve is ever cut short: what does not fit is left out, with its button. */
export function requestFor(asked: Asked, input: ToolInput | undefined): Request {
  const detail = describe(asked, input)
  const always = asked.save?.join(", ")
  return {
    id: asked.id,
    action: clip(asked.action),
    detail: detail.length <= LIMITS.request ? detail : undefined,
    always: always && always.length <= LIMITS.line ? always : undefined,
  }
}
