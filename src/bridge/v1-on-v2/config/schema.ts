// The part of OpenCode 1's config that plugspan applies. OpenCode 2 takes a plugin's values unchecked, and one of the
// wrong type would later break the whole list of agents or models.
import { type Fault, faultsIn, type Schema } from "../../../translate/json-schema.ts"

const text = { type: "string" }
const flag = { type: "boolean" }
const number = { type: "number" }
const whole = { type: "integer" }
const count = { ...whole, exclusiveMinimum: 0 }
const texts = { type: "array", items: text }
const choice = (...names: string[]): Schema => ({ enum: names })
const named = (value: Schema): Schema => ({ type: "object", additionalProperties: value })
const object = (properties: Record<string, Schema>, ...required: string[]): Schema => ({
  type: "object",
  properties,
  required,
})
const modelRef = { ...text, pattern: "^[^/]+/.", title: '"provider/model"' }

const effect = { ...text, pattern: "^(allow|ask|deny)$", title: '"allow", "ask" or "deny"' }
/** Unlike a union, this names the one rule that is wrong, so the others stay. */
const effectOr = (rule: Schema): Schema => ({ ...effect, ...named(rule), type: ["string", "object"] })
const permission = effectOr(effectOr(effect))

const agent = object({
  name: text,
  model: modelRef,
  variant: text,
  prompt: text,
  description: text,
  color: text,
  mode: choice("primary", "subagent", "all"),
  hidden: flag,
  disable: flag,
  temperature: number,
  top_p: number,
  steps: count,
  maxSteps: count,
  options: named({}),
  tools: named(flag),
  permission,
})

const model = object({
  id: text,
  name: text,
  family: text,
  tool_call: flag,
  temperature: flag,
  status: choice("alpha", "beta", "deprecated", "active"),
  cost: object({ input: number, output: number, cache_read: number, cache_write: number }, "input", "output"),
  limit: object({ context: whole, input: whole, output: whole }),
  modalities: object({ input: texts, output: texts }),
  provider: object({ npm: text, api: text }),
  options: named({}),
  headers: named(text),
  variants: named(object({})),
})

const provider = object({
  name: text,
  npm: text,
  api: text,
  env: texts,
  whitelist: texts,
  blacklist: texts,
  options: object({ baseURL: text, apiKey: text, headers: named(text) }),
  models: named(model),
})

const mcp = object({
  type: choice("local", "remote"),
  command: texts,
  url: text,
  enabled: flag,
  timeout: count,
  environment: named(text),
  headers: named(text),
})

const CONFIG = object({
  agent: named(agent),
  default_agent: text,
  command: named(
    object({ template: text, description: text, agent: text, model: modelRef, subtask: flag }, "template"),
  ),
  mcp: named(mcp),
  skills: object({ paths: texts, urls: texts }),
  instructions: texts,
  permission,
  tools: named(flag),
  provider: named(provider),
  model: modelRef,
  small_model: modelRef,
  disabled_providers: texts,
  enabled_providers: texts,
  experimental: object({ primary_tools: texts }),
})

export const configFaults = (config: unknown): Fault[] => faultsIn(config, CONFIG)
