import type { z } from "zod"
import { causeOf, type Reporter } from "../../contract/reporter.ts"
import type * as V2 from "../../contract/v2.ts"
import { projectRoot, settingPath } from "../project.ts"
import { secretsOf } from "../secrets/index.ts"
import { Backlog } from "./backlog.ts"
import { watchCalls } from "./calls.ts"
import { holdRequestsForLog } from "./catch-up.ts"
import { defaultFolder } from "./format.ts"
import { LogFile } from "./log-file.ts"
import { lineOf } from "./redact.ts"
import type schema from "./settings.ts"

export default function audit(settings: z.output<typeof schema>, reporter: Reporter): V2.Plugin {
  return {
    id: "plugspan.audit",
    async setup(ctx) {
      const root = projectRoot(ctx)
      const folder = settings.folder ? settingPath(root, settings.folder) : defaultFolder(root)
      const file = new LogFile(folder, { bytes: settings.megabytes * 2 ** 20, keep: settings.keep })
      const backlog = new Backlog((line) => file.append(line), reporter, folder)
      const redaction = {
        secrets: secretsOf(root),
        directory: ctx.location.directory,
        longestText: settings.longestText,
      }
      const release = await holdRequestsForLog(ctx)
      const stop = await watchCalls(
        ctx,
        (entry) => {
          backlog.write(lineOf(entry, redaction))
          release(entry)
        },
        (error) => reporter.problem({ subject: "plugspan audit", cause: causeOf(error) }),
      )
      return () => {
        stop()
        backlog.close()
        file.close()
      }
    },
  }
}
