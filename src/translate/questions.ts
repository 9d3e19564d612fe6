// OpenCode 1 asks the user questions. OpenCode 2 shows a form with one field for each.
import type { QuestionInfo, QuestionRequest } from "@opencode-ai/sdk/v2"

interface Field {
  key: string
  type: string
  title?: string
  description?: string
  options?: readonly { label: string; description?: string }[]
}

export interface Form {
  id: string
  sessionID: string
  title: string
  metadata?: { kind?: unknown; tool?: { messageID: string; id: string } }
  fields: readonly Field[]
}

function fieldOf({ header, question, multiple, options }: QuestionInfo, index: number): Field & { custom: true } {
  return {
    key: `q${index}`,
    title: header,
    description: question,
    type: multiple ? "multiselect" : "string",
    options: options.map(({ label, description }) => ({ value: label, label, description })),
    custom: true,
  }
}

export function questionToV2({ id, sessionID, questions, tool }: QuestionRequest): Form {
  const metadata = { kind: "question", tool: tool && { messageID: tool.messageID, id: tool.callID } }
  return { id, sessionID, title: "Questions", metadata, fields: questions.map(fieldOf) }
}

export function questionToV1({ id, sessionID, title, metadata, fields }: Form): QuestionRequest {
  const questions = fields.map((field) => ({
    question: field.description ?? field.title ?? title,
    header: field.title ?? title,
    options: (field.options ?? []).map(({ label, description = "" }) => ({ label, description })),
    ...(field.type === "multiselect" && { multiple: true }),
  }))
  const tool = metadata?.tool && { messageID: metadata.tool.messageID, callID: metadata.tool.id }
  return { id, sessionID, questions, ...(tool && { tool }) }
}
