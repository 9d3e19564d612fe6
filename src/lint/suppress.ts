import { type Finding, positionIn } from "./finding.ts"
import type { Source } from "./rule.ts"

interface Directive {
  /** The line that it covers. Without one, it covers the file. */
  line: number | undefined
  /** With none, it covers every rule. */
  rules: string[]
}

const DIRECTIVE = /\/[/*][ \t]*plugspan-disable(-next-line|-line)?(?![\w-])(.*)/g
const directives = new WeakMap<Source, Directive[]>()

function directivesIn(source: Source): Directive[] {
  return [...source.text.matchAll(DIRECTIVE)].map(({ 1: scope, 2: rest = "", index }) => ({
    line: scope ? positionIn(source, index)[0] + Number(scope === "-next-line") : undefined,
    rules: rest.split(/--|\*\/|:/)[0]?.match(/[\w-]+/g) ?? [],
  }))
}

export function isSuppressed(finding: Finding, source: Source): boolean {
  if (!directives.has(source)) directives.set(source, directivesIn(source))
  return !!directives
    .get(source)
    ?.some(
      ({ line = finding.line, rules }) => line === finding.line && (rules.length === 0 || rules.includes(finding.rule)),
    )
}
