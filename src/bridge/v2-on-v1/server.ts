import type { V2Plugin } from "../../contract/plugins.ts"
import type * as V1 from "../../contract/v1.ts"
import type * as V2 from "../../contract/v2.ts"
import { loadV2 } from "../../load/index.ts"
import { reporterOnV1, whileStarting } from "../../portable/on-v1.ts"
import type { HostReporter } from "../../portable/reporter.ts"

/** Finds the project's OpenCode 2 plugins and runs them, with the built-ins. The bridge loads only if there are any. */
export function serveOnV1(
  input: V1.Input,
  options: Record<string, unknown> | undefined,
  builtins: (reporter: HostReporter) => Promise<V2.Plugin[]>,
): Promise<V1.Hooks> {
  const { directory, worktree } = input
  const reporter = reporterOnV1(input, "plugspan")
  const progress = (message: string): void => reporter.log("info", `plugspan: ${message}`)

  return whileStarting(reporter, async () => {
    const [loaded, own] = await Promise.all([
      loadV2({ directory, worktree, inside: "v1", progress }),
      builtins(reporter),
    ])
    for (const problem of loaded.problems) reporter.problem(problem)
    // Built-ins come last, so that the guard sees calls and results as other plugins leave them.
    const plugins: V2Plugin[] = [
      ...loaded.plugins,
      ...own.map((definition) => ({ name: definition.id, file: import.meta.url, options, definition })),
    ]
    if (plugins.length === 0) return {}
    progress(`bridging ${plugins.map(({ name }) => name).join(", ")}`)
    const { bridgeV2OnV1 } = await import("./index.ts")
    return (await bridgeV2OnV1(input, plugins, { reporter })).hooks
  })
}
