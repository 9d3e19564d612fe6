import type { SubtaskPartInput, TextPartInput } from "@opencode-ai/sdk/v2"
import { defined } from "../../../translate/records.ts"
import type { Bridge } from "../bridge.ts"
import { answerTo, sendMessage } from "../send.ts"

/** Lets a child session do the subtask, as a call of OpenCode 1's `task` tool. Returns what the parent is told. */
export async function runSubtask(bridge: Bridge, parentID: string, subtask: SubtaskPartInput): Promise<TextPartInput> {
  const { ctx, runtime, sessions } = bridge
  const call = { tool: "task", sessionID: parentID, callID: `call_${crypto.randomUUID()}` }
  const args = {
    prompt: subtask.prompt,
    description: subtask.description,
    subagent_type: subtask.agent,
    command: subtask.command,
  }
  await runtime.trigger("tool.execute.before", call, { args })

  const { subagent_type: agent, description, prompt } = args
  const model = subtask.model ?? (await sessions.selection(parentID)).model
  const { id } = await ctx.session.create({ parentID, title: `${description} (@${agent} subagent)` })
  const sent = await sendMessage(bridge, id, defined({ agent, model, parts: [{ type: "text", text: prompt }] }))
  const { parts } = await answerTo(bridge, sent.info)

  const answer = parts.findLast((part) => part.type === "text")?.text ?? ""
  const result = {
    title: description,
    output: `<task id="${id}" state="completed">\n${answer}\n</task>`,
    metadata: { sessionId: id, model },
  }
  const { output } = await runtime.trigger("tool.execute.after", { ...call, args }, result)
  const text = `The agent ${agent} was given this task:\n${prompt}\n\n${output}\n\nSum up its result, then carry on.`
  return { type: "text", text }
}
