// The part of OpenCode 1's config that plugspan applies. OpenCode 2 takes a plugin's values unchecked, and one of the
// wrong type would later break the whole list of agents or models.
// The same release as for tool schemas, so that a dual plugin bundles only one.
import * as z from "zod-v1/mini"
import english from "zod-v1/v4/locales/en.js"

const text = z.optional(z.string())
const flag = z.optional(z.boolean())
const number = z.optional(z.number())
const whole = z.optional(z.int())
const count = z.optional(z.int().check(z.positive()))
const texts = z.optional(z.array(z.string()))
const named = <Value extends z.ZodMiniType>(
  value: Value,
): z.ZodMiniOptional<z.ZodMiniRecord<z.ZodMiniString<string>, Value>> => z.optional(z.record(z.string(), value))
const modelRef = z.optional(z.string().check(z.regex(/^[^/]+\/./, 'expected "provider/model"')))

const effect = z.enum(["allow", "ask", "deny"])
/** Unlike a union, this names the one rule that is wrong, so the others stay. */
const permission = z.optional(
  z.unknown().check(({ value, issues }) => {
    const visit = (rule: unknown, path: string[]): void => {
      if (typeof rule === "object" && rule && path.length < 2)
        for (const [key, inner] of Object.entries(rule)) visit(inner, [...path, key])
      else if (!effect.safeParse(rule).success)
        issues.push({ code: "custom", path, input: rule, message: 'expected "allow", "ask" or "deny"' })
    }
    visit(value, [])
  }),
)

const agent = z.object({
  name: text,
  model: modelRef,
  variant: text,
  prompt: text,
  description: text,
  color: text,
  mode: z.optional(z.enum(["primary", "subagent", "all"])),
  hidden: flag,
  disable: flag,
  temperature: number,
  top_p: number,
  steps: count,
  maxSteps: count,
  options: named(z.unknown()),
  tools: named(z.boolean()),
  permission,
})

const model = z.object({
  id: text,
  name: text,
  family: text,
  tool_call: flag,
  temperature: flag,
  status: z.optional(z.enum(["alpha", "beta", "deprecated", "active"])),
  cost: z.optional(z.object({ input: z.number(), output: z.number(), cache_read: number, cache_write: number })),
  limit: z.optional(z.object({ context: whole, input: whole, output: whole })),
  modalities: z.optional(z.object({ input: texts, output: texts })),
  provider: z.optional(z.object({ npm: text, api: text })),
  options: named(z.unknown()),
  headers: named(z.string()),
  variants: named(z.object({})),
})

const provider = z.object({
  name: text,
  npm: text,
  api: text,
  env: texts,
  whitelist: texts,
  blacklist: texts,
  options: z.optional(z.object({ baseURL: text, apiKey: text, headers: named(z.string()) })),
  models: named(model),
})

const mcp = z.object({
  type: z.optional(z.enum(["local", "remote"])),
  command: texts,
  url: text,
  enabled: flag,
  timeout: count,
  environment: named(z.string()),
  headers: named(z.string()),
})

const CONFIG = z.object({
  agent: named(agent),
  default_agent: text,
  command: named(z.object({ template: z.string(), description: text, agent: text, model: modelRef, subtask: flag })),
  mcp: named(mcp),
  skills: z.optional(z.object({ paths: texts, urls: texts })),
  instructions: texts,
  permission,
  tools: named(z.boolean()),
  provider: named(provider),
  model: modelRef,
  small_model: modelRef,
  disabled_providers: texts,
  enabled_providers: texts,
  experimental: z.optional(z.object({ primary_tools: texts })),
})

export const faultsIn = (config: unknown): z.core.$ZodIssue[] | undefined =>
  CONFIG.safeParse(config, { error: english().localeError }).error?.issues
