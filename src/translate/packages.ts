// OpenCode 1 reaches a provider through an AI SDK package, and OpenCode 2 through a package of its own.

export const OPENAI_COMPATIBLE = "@ai-sdk/openai-compatible"

const AI_SDK = "aisdk:"
const OWN = "@opencode/ai/providers/"

/** The first pattern that matches the name of OpenCode 2's package gives OpenCode 1's. */
const NPM_NAMES: readonly [RegExp, string][] = [
  [/^google-vertex\/messages$/, "@ai-sdk/google-vertex/anthropic"],
  [/^azure\b/, "@ai-sdk/azure"],
  [/^anthropic\b|\/messages$/, "@ai-sdk/anthropic"],
  [/^openai(\/|$)|\/responses$/, "@ai-sdk/openai"],
  [/^openrouter$/, "@openrouter/ai-sdk-provider"],
  [/^vercel-ai-gateway$/, "@ai-sdk/gateway"],
  [/^(amazon-bedrock|cerebras|cohere|deepinfra|google|google-vertex|groq|mistral|togetherai|xai)$/, "@ai-sdk/$1"],
]

/** OpenCode 2 swaps in its own package where it has one. */
export function packageToV2(npm: string): string {
  return AI_SDK + npm
}

export function packageToV1(name: string | undefined): string {
  if (!name) return OPENAI_COMPATIBLE
  if (name.startsWith(AI_SDK)) return name.slice(AI_SDK.length)
  if (!name.startsWith(OWN)) return name
  const own = name.slice(OWN.length)
  return NPM_NAMES.find(([pattern]) => pattern.test(own))?.[1].replace("$1", own) ?? OPENAI_COMPATIBLE
}

const READ_BY_COMPATIBLE = new Set(["reasoningEffort", "textVerbosity", "user", "strictJsonSchema"])

/** Sorts model options into those that the package reads, and those that OpenCode 1's copies into the request body. */
export function splitOptions(
  npm: string,
  options: Record<string, unknown> = {},
): Record<"settings" | "body", Record<string, unknown>> {
  const copiesUnknown = npm === OPENAI_COMPATIBLE || npm === "@openrouter/ai-sdk-provider"
  const where = (inBody: boolean): Record<string, unknown> =>
    Object.fromEntries(
      Object.entries(options).filter(([key]) => inBody === (copiesUnknown && !READ_BY_COMPATIBLE.has(key))),
    )
  return { settings: where(false), body: where(true) }
}
