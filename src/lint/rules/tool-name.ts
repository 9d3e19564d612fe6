import type { Rule } from "../rule.ts"

const GENERIC =
  /^(run|exec|helper|help|tool|do|util|utils|action|handler|process|call|get|set|test|main|default|index)$/i

function kebabCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1-$2")
    .replace(/[^a-z\d]+/gi, "-")
    .toLowerCase()
}

export default {
  id: "tool-name",
  severity: "warning",
  summary: "A tool's name is invalid, generic or not in kebab-case",
  *check({ tools }) {
    for (const { api, id } of tools) {
      if (!id) continue
      const { name, at } = id
      // In a tools folder, OpenCode itself joins the file's name and the export's with an underscore.
      const chosen = /^(Export|VariableDeclarator)/.test(at.parent?.type ?? "") ? name.replace("_", "-") : name
      const fix = `Call it "${kebabCase(name)}".`
      if (name === "execute") {
        const consequence = "OpenCode 2 leaves the tool out."
        yield {
          at,
          severity: api === "v2" ? "error" : undefined,
          message: 'The tool name "execute" is reserved',
          consequence,
          fix: "Choose another.",
        }
      } else if (!/^[\w-]+$/.test(name)) {
        const consequence =
          "OpenCode 2 offers the tool under another name, and a provider may refuse OpenCode 1's request."
        yield { at, message: `"${name}" has characters other than letters, digits, - and _`, consequence, fix }
      } else if (GENERIC.test(name)) {
        const consequence = "The model cannot tell when to use it, and another plugin's tool of that name replaces it."
        yield {
          at,
          message: `The tool name "${name}" is generic`,
          consequence,
          fix: 'Say what it works on, as in "project-stats".',
        }
      } else if (chosen !== kebabCase(chosen) && name !== "apply_patch") {
        const consequence = "It works, but users must guess its spelling in permission rules and prompts."
        yield { at, message: `The tool name "${name}" is not in kebab-case`, consequence, fix }
      }
    }
  },
} satisfies Rule
