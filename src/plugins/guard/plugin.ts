import { RecentMap } from "../../contract/recent.ts"
import type * as V2 from "../../contract/v2.ts"
import { projectRoot } from "../project.ts"
import { secretsOf, type Secrets } from "../secrets/index.ts"
import { check } from "./check.ts"
import { Policy, type Decision } from "./policy.ts"
import { redactForModel } from "./redaction.ts"
import type { Settings } from "./settings.ts"
import type { Shell } from "./shell/shell.ts"
import { inspectTool } from "./tools.ts"

/** The permission that the guard asks for. */
const ACTION = "guard"
/** OpenCode 1 can ask only through the permission of one of these tools. */
const ASKS_ON_V1 = /^(?:shell|read|grep|write|edit|patch)$/
const QUESTIONS_KEPT = 1000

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
      const isV1 = ctx.app.version.startsWith("1.")
      const questions = new RecentMap<string, string>(QUESTIONS_KEPT)

      const decide = (tool: string, input: unknown): Decision =>
        check(policy, directory, (shell) =>
          shell.inspection.within([tool], () => {
            inspectTool(shell, tool, input)
            inspectValues(shell, secrets, tool, input)
          }),
        )

      await ctx.tool.hook("execute.before", async ({ tool, input, sessionID, agent, messageID, id }) => {
        const decision = decide(tool, input)
        questions.delete(`${sessionID} ${id}`)
        if (decision.verdict === "allow") return
        if (decision.verdict === "block" || (isV1 && !ASKS_ON_V1.test(tool))) throw new Error(refusal(decision))
        if (isV1) return void questions.set(`${sessionID} ${id}`, decision.reason)
        const source = { type: "tool", messageID, id } as const
        const metadata = { rule: decision.rule, tool, input }
        await ctx.permission.assert({
          sessionID,
          agent,
          source,
          action: ACTION,
          resources: [decision.reason],
          metadata,
        })
      })

      // On OpenCode 1 this hook costs a look-up on each call, and only questions need it.
      if (!isV1 || policy.mayAsk) {
        await ctx.permission.hook("evaluate", (event) => {
          // Code mode's fetch() fires no tool hook.
          const fetched =
            event.action === "webfetch"
              ? decide("webfetch", { url: event.resources[0], request: event.metadata })
              : undefined
          const question =
            event.action === ACTION ? event.resources[0] : questions.get(`${event.sessionID} ${event.source?.id}`)
          if (fetched?.verdict === "block") Object.assign(event, { effect: "deny", message: refusal(fetched) })
          else if (event.effect !== "deny" && (question || fetched?.verdict === "ask"))
            Object.assign(event, { effect: "ask", message: question })
        })
      }

      await redactForModel(ctx, secrets)
    },
  }
}
