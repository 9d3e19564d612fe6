// The part of OpenCode 1's config that plugspan applies. OpenCode 2 takes a plugin's values unchecked, and one of the
// wrong type would later break the whole list of agents or models.
// The same release as for tool schemas, so that a dual plugin bundles only one.
import * as z from "zod-v1"

const text = z.string().optional()
const flag = z.boolean().optional()
const number = z.number().optional()
const count = z.int().positive().optional()
const texts = z.array(z.string()).optional()
const named = <Value extends z.ZodType>(value: Value): z.ZodOptional<z.ZodRecord<z.ZodString, Value>> =>
  z.record(z.string(), value).optional()
const modelRef = z
  .string()
  .regex(/^[^/]+\/./, 'expected "provider/model"')
  .optional()

const effect = z.enum(["allow", "ask", "deny"])
/** Unlike a union, this names the one rule that is wrong, so the others stay. */
const permission = z
  .unknown()
  .check(({ value, issues }) => {
    const visit = (rule: unknown, path: string[]): void => {
      if (typeof rule === "object" && rule && path.length < 2)
        for (const [key, inner] of Object.entries(rule)) visit(inner, [...path, key])
      else if (!effect.safeParse(rule).success)
        issues.push({ code: "custom", path, input: rule, message: 'expected "allow", "ask" or "deny"' })
    }
    visit(value, [])
  })
  .optional()

const agent = z.object({
  name: text,
  model: modelRef,
  variant: text,
  prompt: text,
  description: text,
  color: text,
  mode: z.enum(["primary", "subagent", "all"]).optional(),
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
  status: z.enum(["alpha", "beta", "deprecated", "active"]).optional(),
  cost: z.object({ input: z.number(), output: z.number(), cache_read: number, cache_write: number }).optional(),
  limit: z.object({ context: z.int(), input: z.int(), output: z.int() }).partial().optional(),
  modalities: z.object({ input: texts, output: texts }).optional(),
  provider: z.object({ npm: text, api: text }).optional(),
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
  options: z.object({ baseURL: text, apiKey: text, headers: named(z.string()) }).optional(),
  models: named(model),
})

const mcp = z.object({
  type: z.enum(["local", "remote"]).optional(),
  command: texts,
  url: text,
  enabled: flag,
  timeout: count,
  environment: named(z.string()),
  headers: named(z.string()),
})

export const CONFIG = z.object({
  agent: named(agent),
  default_agent: text,
  command: named(z.object({ template: z.string(), description: text, agent: text, model: modelRef, subtask: flag })),
  mcp: named(mcp),
  skills: z.object({ paths: texts, urls: texts }).optional(),
  instructions: texts,
  permission,
  tools: named(z.boolean()),
  provider: named(provider),
  model: modelRef,
  small_model: modelRef,
  disabled_providers: texts,
  enabled_providers: texts,
  experimental: z.object({ primary_tools: texts }).optional(),
})
