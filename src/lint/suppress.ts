import { positionIn } from "./lines.ts"
import type { Source } from "./rule.ts"

interface Directive {
  /** The line that it covers. Without one, it covers the file. */
  line: number | undefined
  /** With none, it covers every rule. */
  rules: string[]
}

const DIRECTIVE = /\/[/*][ \t]*plugspan-disable(-next-line|-line)?(?![\w-])(.*)/g

function directivesIn(source: Source): Directive[] {
  return [...source.text.matchAll(DIRECTIVE)].map(({ 1: scope, 2: rest = "", index }) => ({
    line: scope ? positionIn(source, index)[0] + Number(scope === "-next-line") : undefined,
    rules: rest.split(/--|\*\/|:/)[0]?.match(/[\w-]+/g) ?? [],
  }))
}

export function isSuppressed(rule: string, at: number, source: Source): boolean {
  const notes: Source & { directives?: Directive[] } = source
  notes.directives ??= source.text.includes("plugspan-disable") ? directivesIn(source) : []
  return notes.directives.some(({ line = at, rules }) => line === at && (rules.length === 0 || rules.includes(rule)))
}
