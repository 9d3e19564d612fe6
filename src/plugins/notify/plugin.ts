import path from "node:path"
import type { z } from "zod"
import { causeOf, type Reporter } from "../../contract/reporter.ts"
import type * as V2 from "../../contract/v2.ts"
import { type Turn, watchTurns } from "../../portable/turns.ts"
import { projectRoot } from "../project.ts"
import { filesChangedBy } from "../../translate/touched-files.ts"
import { desktopCommand, post, run, userCommand } from "./channels.ts"
import { noticeOf } from "./notice.ts"
import type schema from "./settings.ts"
import { announceWaits } from "./waits.ts"

async function toastEdits(ctx: V2.Context, reporter: Reporter): Promise<void> {
  const { directory } = ctx.location
  await ctx.tool.hook("execute.after", ({ tool, input, status }) => {
    const files = status === "completed" ? filesChangedBy(tool, input) : []
    const names = files.map((file) => path.relative(directory, path.resolve(directory, file)))
    const more = names.length > 3 ? ` and ${names.length - 3} more` : ""
    if (names.length > 0) reporter.toast({ variant: "info", message: `Edited ${names.slice(0, 3).join(", ")}${more}` })
  })
}

export default function notify(settings: z.output<typeof schema>, reporter: Reporter): V2.Plugin {
  const report = (error: unknown): void => reporter.problem({ subject: "plugspan notify", cause: causeOf(error) })
  const underWay = new Set<Promise<unknown>>()

  function send(delivery: Promise<void>): void {
    const settled = delivery.catch(report).finally(() => underWay.delete(settled))
    underWay.add(settled)
  }

  return {
    id: "plugspan.notify",
    async setup(ctx) {
      function announce(turn: Turn): void {
        const event = settings.on.find((occasion) => occasion === turn.state)
        if (!event) return
        const notice = noticeOf(event, turn, projectRoot(ctx))
        if (settings.desktop) send(run(desktopCommand(notice), notice))
        if (settings.command) send(run(userCommand(settings.command), notice))
        if (settings.webhook) send(post(settings.webhook, notice))
      }

      const waits = announceWaits(announce)
      function onTurn(turn: Turn): void {
        // A subagent that waits holds up the user's turn, but its end is not the turn's end.
        waits.onTurn(turn)
        if ((turn.state === "finished" || turn.state === "failed") && !turn.parentID) announce(turn)
      }

      const stop = watchTurns(ctx, onTurn, report)
      if (settings.editToast) await toastEdits(ctx, reporter)
      return async () => {
        stop()
        waits.stop()
        await Promise.all(underWay)
      }
    },
  }
}
