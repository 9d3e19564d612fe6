import type {
  IntegrationMethodRegistration,
  IntegrationOAuthAuthorization,
  IntegrationOAuthMethod,
} from "@opencode/plugin/promise/integration"
import type { ApiAuth, OAuth } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../../contract/v1.ts"
import { credentialToV2 } from "../../../translate/credentials.ts"
import { defined } from "../../../translate/records.ts"
import type { Bridge } from "../bridge.ts"
import { transform } from "../transform.ts"

type Method = V1.AuthHook["methods"][number]
type Prompt = NonNullable<Method["prompts"]>[number]
type Inputs = Record<string, string>
type Outcome = { type: string; provider?: string; key?: string; metadata?: Inputs } | undefined

/** OpenCode 2's id for the hook's method at this place. */
export const methodID = (index: number): string => `plugspan-${index}`

function formOf(prompts: readonly Prompt[] = []): Pick<IntegrationOAuthMethod, "form"> {
  const [first, ...others] = prompts.map((prompt) => {
    const choices = prompt.type === "select" ? prompt.options : undefined
    return defined({
      type: "string" as const,
      key: prompt.key,
      title: prompt.message,
      placeholder: prompt.type === "text" ? prompt.placeholder : undefined,
      options: choices?.map(({ value, label, hint }) => defined({ value, label, description: hint })),
      // A form cannot call `condition`, so such a prompt is always shown and may be skipped.
      required: Boolean(choices) && !prompt.condition,
      when: prompt.when && [prompt.when],
    })
  })
  return first ? { form: [first, ...others] } : {}
}

/** The answers to the prompts that OpenCode 1 would have shown, checked as it checks them. */
function inputsOf(prompts: readonly Prompt[] = [], answer: Readonly<Record<string, unknown>>): Inputs {
  const inputs: Inputs = {}
  for (const prompt of prompts) {
    const { when, condition } = prompt
    if (when && (!(when.key in inputs) || (inputs[when.key] === when.value) !== (when.op === "eq"))) continue
    if (condition && !condition(inputs)) continue
    const value = String(answer[prompt.key] ?? "")
    const fault = prompt.type === "text" && prompt.validate?.(value)
    if (fault) throw new Error(`${prompt.message}: ${fault}`)
    inputs[prompt.key] = value
  }
  return inputs
}

function authOf(outcome: Outcome, inputs?: Inputs): OAuth | ApiAuth {
  if (outcome?.type !== "success") throw new Error("The sign-in failed")
  const { provider: _, ...tokens } = outcome
  if ("refresh" in tokens) return { ...tokens, type: "oauth" } as OAuth
  return { type: "api", key: outcome.key ?? "", metadata: { ...inputs, ...outcome.metadata } }
}

async function authorize(method: Method, id: string, inputs: Inputs): Promise<IntegrationOAuthAuthorization> {
  const stored = (outcome: Outcome, metadata?: Inputs): never => credentialToV2(authOf(outcome, metadata), id) as never
  if (method.type === "api") {
    const callback = Promise.resolve(stored(await method.authorize?.(inputs), inputs))
    return { mode: "auto", url: "", instructions: "", callback }
  }
  const flow = await method.authorize(inputs)
  const { url, instructions } = flow
  return flow.method === "code"
    ? { mode: "code", url, instructions, callback: async (code) => stored(await flow.callback(code)) }
    : { mode: "auto", url, instructions, callback: (async () => stored(await flow.callback()))() }
}

function registrationOf(integrationID: string, method: Method, index: number): IntegrationMethodRegistration {
  const shown = { label: method.label, ...formOf(method.prompts) }
  if (!method.authorize) return { integrationID, method: { type: "key", ...shown } }
  // OpenCode 2 runs a plugin's code only in its OAuth methods, so a key method with `authorize` is one too.
  const id = methodID(index)
  return {
    integrationID,
    method: { id, type: "oauth", ...shown },
    authorize: async (answer) => authorize(method, id, inputsOf(method.prompts, answer)),
  }
}

/** Offers the hook's methods wherever OpenCode 2 signs in to its provider. */
export async function offerSignIn(bridge: Bridge, { provider, methods = [] }: V1.AuthHook): Promise<void> {
  if (methods.length === 0) return
  await transform(bridge, bridge.ctx.integration, (editor) => {
    for (const [index, method] of methods.entries()) editor.method.update(registrationOf(provider, method, index))
  })
}
