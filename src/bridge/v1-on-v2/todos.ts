// OpenCode 2 has no todo list. Plugins that keep an agent working through one get OpenCode 1's tool back.
import type { Todo } from "@opencode-ai/sdk/v2"
import type { Bridge } from "./bridge.ts"
import { pluginsMention } from "./mentions.ts"

const RELIES_ON_TODOS = /todowrite|todo\.updated|session\.todo\b/i
const offered = new WeakSet<Bridge>()

const TODO_SCHEMA = {
  type: "object",
  required: ["content", "status", "priority"],
  properties: {
    content: { type: "string", description: "The task, in a few words" },
    status: { type: "string", description: "pending, in_progress, completed or cancelled" },
    priority: { type: "string", description: "high, medium or low" },
  },
}

export const todoKey = (sessionID: string): string => `todos/1/${sessionID}`

export async function offerTodos(bridge: Bridge): Promise<void> {
  const { ctx, runtime } = bridge
  if (offered.has(bridge) || runtime.tools().has("todowrite")) return
  offered.add(bridge)
  await ctx.tool.transform((tools) => {
    if (tools.get("todowrite")) return
    tools.add({
      name: "todowrite",
      description:
        "Keep the task list of this session. Use it for work of three or more steps. Each call replaces the whole list. " +
        "Have one task in progress at a time, and mark it completed as soon as it is done.",
      input: { type: "object", required: ["todos"], properties: { todos: { type: "array", items: TODO_SCHEMA } } },
      options: { codemode: false },
      async execute(input, { sessionID }) {
        const { todos } = input as { todos: Todo[] }
        await ctx.storage.set(todoKey(sessionID), todos)
        bridge.publish("todo.updated", { sessionID, todos })
        const open = todos.filter(({ status }) => status !== "completed").length
        return { content: JSON.stringify(todos, null, 2), metadata: { title: `${open} todos`, todos } }
      },
    })
  })
}

export async function bridgeTodos(bridge: Bridge): Promise<void> {
  offered.delete(bridge)
  const agents = JSON.stringify(bridge.config?.agent ?? {})
  if (RELIES_ON_TODOS.test(agents) || (await pluginsMention(bridge, RELIES_ON_TODOS))) await offerTodos(bridge)
}
