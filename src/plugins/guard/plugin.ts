import type * as V2 from "../../contract/v2.ts"
import { isOnV1 } from "../../portable/generation.ts"
import { projectRoot } from "../project.ts"
import { refuse } from "../refusals.ts"
import { secretsOf, type Secrets } from "../secrets/index.ts"
import { check } from "./check.ts"
import { Policy, type Decision } from "./policy.ts"
import { prepareToAsk } from "./questions.ts"
import { redactForModel } from "./redaction.ts"
import type { Settings } from "./settings.ts"
import type { Shell } from "./shell/shell.ts"
import { inspectTool } from "./tools/own.ts"

const refusal = ({ rule, reason }: { rule: string; reason: string }): string =>
  `Blocked by the plugspan guard (${rule}). ${reason} Do not try to get the same effect another way.`

/** The checks that need the secret values themselves. */
function inspectValues(shell: Shell, secrets: Secrets, tool: string, input: unknown): void {
  const { inspection } = shell
  if (/^web(?:fetch|search)$/.test(tool) && secrets.hide(input) !== input) inspection.report("secret.send", "")
  for (const [file, text] of inspection.written)
    if (secrets.wouldLose(file, text)) inspection.report("secret.marker", file)
}

export default function guard(settings: Settings): V2.Plugin {
  return {
    id: "plugspan.guard",
    async setup(ctx) {
      const { directory } = ctx.location
      const policy = new Policy(settings, directory)
      const secrets = secretsOf(projectRoot(ctx))
      if (settings.secretFiles.length + settings.publicFiles.length > 0) secrets.choose((file) => policy.isSecret(file))
      const ask = policy.mayAsk ? await prepareToAsk(ctx) : undefined

      const decide = (tool: string, input: unknown): Decision =>
        check(policy, directory, (shell) =>
          shell.inspection.within([tool], () => {
            inspectTool(shell, tool, input)
            inspectValues(shell, secrets, tool, input)
          }),
        )

      await ctx.tool.hook("execute.before", async (event) => {
        const decision = decide(event.tool, event.input)
        if (decision.verdict === "allow" || (decision.verdict === "ask" && (await ask?.(event, decision.reason))))
          return
        refuse(event, refusal(decision))
      })

      // Code mode's fetch() fires no tool hook. OpenCode 1 has no code mode.
      if (!isOnV1(ctx)) {
        await ctx.permission.hook("evaluate", (event) => {
          if (event.action !== "webfetch" || event.effect === "deny") return
          const decision = decide("webfetch", { url: event.resources[0], request: event.metadata })
          if (decision.verdict === "allow") return
          Object.assign(event, { effect: decision.verdict === "ask" ? "ask" : "deny", message: refusal(decision) })
        })
      }

      await redactForModel(ctx, secrets)
    },
  }
}
