import type { Rule } from "../rule.ts"

export default {
  id: "unpinned-plugin",
  severity: "warning",
  summary: "A config asks for `name@latest`",
  *checkProject({ configs }) {
    for (const { at, key, name, spec } of configs.flatMap((config) => config.listed)) {
      if (key !== "plugin" || spec !== `${name}@latest`) continue
      yield {
        at,
        message: `"${spec}" does not follow new releases`,
        consequence: "OpenCode 1 stays on the version that it cached first.",
        fix: "Pin a version, or run plugspan update now and then.",
      }
    }
  },
} satisfies Rule
