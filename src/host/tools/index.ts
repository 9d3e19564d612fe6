import { isRecord } from "../../contract/record.ts"
import type { Generation } from "../../contract/plugins.ts"
import { mapValues } from "../../translate/records.ts"
import { toolsInto } from "../../translate/tools.ts"
import { PROJECT_ID, type World } from "../world.ts"
import { edit, write } from "./change.ts"
import { read } from "./read.ts"
import { glob, grep } from "./search.ts"
import { shell } from "./shell.ts"
import { type Builtin, type Delegation, onHost, type Result } from "./tool.ts"

const subagent: Builtin<Delegation> = {
  name: "subagent",
  description: "Hands a task to another agent, in a child session.",
  required: { agent: "string", description: "string", prompt: "string" },
  optional: { sessionID: "string" },
  async run(task, call) {
    await call.ask({ action: "subagent", resources: [task.agent], save: ["*"] })
    const { id, text } = await call.delegate(task)
    const v1 = `<task id="${id}" state="completed">\n<task_result>\n${text}\n</task_result>\n</task>`
    const v2 = `<subagent sessionID="${id}" state="completed">\n${text}\n</subagent>`
    return { texts: [onHost(call, { v1, v2 })], metadata: { sessionID: id } }
  },
}

const todowrite: Builtin<{ todos: unknown[] }> = {
  name: "todowrite",
  description: "Replaces the session's to-do list.",
  required: { todos: "array" },
  only: "v1",
  async run({ todos }, call) {
    await call.ask({ action: "todowrite", resources: ["*"], save: ["*"] })
    call.publish?.("todo.updated", { sessionID: call.sessionID, todos })
    return { texts: [JSON.stringify(todos, null, 2)], metadata: { todos } }
  },
}

/** A tool that plugins can see, change and block, but that only a real OpenCode can carry out. */
function hooksOnly(name: string, required: Builtin["required"], only?: Generation): Builtin<Record<string, unknown>> {
  return {
    name,
    description: `OpenCode's ${name} tool. Here, only its hooks run.`,
    required,
    only,
    async run(args, call): Promise<Result> {
      const { directory, worktree } = call.world
      const { permissionRequests } = await import("../../v2/permission-requests.ts")
      const location = { directory, project: { id: PROJECT_ID, directory: worktree, canonical: worktree } }
      for (const need of permissionRequests(name, args, location)) await call.ask({ ...need, save: ["*"] })
      throw new Error(
        `The call was allowed, but the standalone host does not carry out ${name}. Use a real OpenCode for that.`,
      )
    },
  }
}

const ALL: Builtin[] = [
  read,
  write,
  edit,
  shell,
  glob,
  grep,
  subagent,
  todowrite,
  hooksOnly("patch", { patchText: "string" }),
  hooksOnly("question", { questions: "array" }),
  hooksOnly("skill", { id: "string" }),
  hooksOnly("webfetch", { url: "string" }),
  hooksOnly("websearch", { query: "string" }, "v2"),
]

export function builtinTools({ as, model }: World): Builtin[] {
  const patches = /gpt-(?!4)/.test(model.id) && !model.id.includes("oss")
  const withheld = patches ? ["edit", "write"] : ["patch"]
  return ALL.filter(({ name, only = as }) => only === as && !withheld.includes(name))
}

const named = ({ name }: Builtin, as: Generation, types: Builtin["required"]): Builtin["required"] =>
  as === "v1" ? toolsInto.v1.args(name, types) : types

export function parametersOf(builtin: Builtin, as: Generation): Record<string, unknown> {
  const { required, optional } = builtin
  const properties = mapValues(named(builtin, as, { ...required, ...optional }), (type) => ({ type }))
  return { type: "object", properties, required: Object.keys(named(builtin, as, required)) }
}

const typeOf = (value: unknown): string =>
  Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value

/** What is wrong with a call's arguments, which have the names of that host. */
export function issuesIn(args: unknown, builtin: Builtin, as: Generation): { path: [string]; message: string }[] {
  const required = named(builtin, as, builtin.required)
  return Object.entries({ ...required, ...builtin.optional }).flatMap(([key, type]) => {
    const value = isRecord(args) ? args[key] : undefined
    if (value === undefined) return key in required ? [{ path: [key], message: "Missing key" }] : []
    return typeOf(value) === type ? [] : [{ path: [key], message: `Expected ${type}` }]
  })
}
