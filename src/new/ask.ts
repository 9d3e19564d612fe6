import { cancel, isCancel, select, text } from "@clack/prompts"
import { nameProblem, type Plan, type Template, TEMPLATES } from "./scaffold.ts"

const INTERRUPTED = 130

async function answer<Value>(prompt: Promise<Value | symbol>): Promise<Value> {
  const value = await prompt
  if (!isCancel(value)) return value as Value
  cancel("Nothing was written.")
  return process.exit(INTERRUPTED)
}

/** Asks for what the flags left open. */
export async function askForPlan(given: Partial<Plan>): Promise<Plan> {
  const templates = Object.entries(TEMPLATES).map(([value, hint]) => ({ value: value as Template, hint }))
  const places = [
    { value: true, label: "one file", hint: "in .opencode/plugins/, for this project" },
    { value: false, label: "a package", hint: "to publish" },
  ]
  return {
    name:
      given.name ??
      (await answer<string>(
        text({ message: "What is it called?", placeholder: "my-plugin", validate: (name) => nameProblem(name ?? "") }),
      )),
    template:
      given.template ?? (await answer<Template>(select({ message: "What does it start as?", options: templates }))),
    local: given.local ?? (await answer<boolean>(select({ message: "In which form?", options: places }))),
  }
}
