import { exec } from "node:child_process"

const WORD = /\[Image\s+\d+\]|"[^"]*"|'[^']*'|[^\s"']+/gi
const PLACEHOLDER = /\$(ARGUMENTS|\d+)/g
const SHELL_BLOCK = /!`([^`]+)`/
const MENTION = /(?<![\w`])@(\.?[^\s`,.]*(?:\.[^\s`,.]+)*)/g
const MAX_OUTPUT_BYTES = 64 << 20

export type RunShell = (command: string) => Promise<string>

/** The placeholders that a template uses. */
export function placeholdersIn(template: string): string[] {
  return [...new Set(template.match(PLACEHOLDER))].toSorted()
}

/** The files and agents that a text names with `@`. */
export function mentionsIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(MENTION), ([, name = ""]) => name))].filter(Boolean)
}

/** A command gives its standard output, whatever its exit code. */
export function shellIn(cwd: string, shell = process.env.SHELL): RunShell {
  return (command) =>
    new Promise((resolve) =>
      exec(command, { cwd, shell, maxBuffer: MAX_OUTPUT_BYTES }, (_, output) => resolve(output)).stdin?.end(),
    )
}

/**
 * Fills in `$ARGUMENTS`, `$1`… and !`command`. The highest number takes all the remaining words, and a template without
 * placeholders gets the arguments at its end. Only the template's own commands run, never one typed in the arguments.
 */
export async function expandTemplate(template: string, args: string, run: RunShell): Promise<string> {
  const words = (args.match(WORD) ?? []).map((word) => word.replace(/^["']|["']$/g, ""))
  const placeholders = placeholdersIn(template)
  const last = Math.max(0, ...placeholders.map((name) => Number(name.slice(1)) || 0))
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (placeholder, name: string) => {
      if (name === "ARGUMENTS") return args
      const position = Number(name)
      return position === 0
        ? placeholder
        : words.slice(position - 1, position === last ? undefined : position).join(" ")
    })
  // Splitting on a captured group puts the commands at the odd places.
  const pieces = template.split(SHELL_BLOCK).map((piece, at) => (at % 2 ? run(fill(piece)) : fill(piece)))
  const text = (await Promise.all(pieces)).join("")
  return (placeholders.length === 0 ? `${text}\n\n${args}` : text).trim()
}
