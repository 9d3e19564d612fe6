import type { World } from "./world.ts"

/** The prompt that a command's template makes of its arguments. */
export async function expandCommand(template: string, args: string, { directory }: World): Promise<string> {
  const { expandTemplate, shellIn } = await import("../bridge/v1-on-v2/config/template.ts")
  return expandTemplate(template, args, shellIn(directory))
}
