import type { z } from "zod"
import { causeOf, type Reporter } from "../../contract/reporter.ts"
import type * as V2 from "../../contract/v2.ts"
import { addToCompaction, type Compaction, replaceCompactionPrompt } from "../../portable/compaction.ts"
import { projectRoot, settingPath } from "../project.ts"
import { secretsOf } from "../secrets/index.ts"
import { readUserFile } from "../user-file.ts"
import type schema from "./settings.ts"
import { workingFiles } from "./working-files.ts"

const INSTRUCTION = "The following must survive this compaction. Carry all of it into the summary, word for word."
/** Compaction happens when the context is nearly full, and the summary has to hold this too. */
const LONGEST_FILE = 8000

export default function compaction(settings: z.output<typeof schema>, reporter: Reporter): V2.Plugin {
  async function fileSection(root: string, name: string): Promise<string> {
    const report = (cause: string): undefined => void reporter.problem({ subject: name, cause })
    const text = await readUserFile(settingPath(root, name)).catch((error) => report(causeOf(error)))
    if (!text) return ""
    if (text.length <= LONGEST_FILE) return `### ${name}\n${text.trim()}`
    report(`Only its first ${LONGEST_FILE} characters are kept through compaction.`)
    return `### ${name}\n${text.slice(0, LONGEST_FILE)}\n[Read the file for the rest.]`
  }

  async function whatSurvives(ctx: V2.Context, { messages }: Compaction): Promise<string> {
    const sections = [
      settings.text,
      ...(await Promise.all(settings.files.map((name) => fileSection(projectRoot(ctx), name)))),
      settings.workingFiles && workingFiles(messages, ctx.location.directory),
    ].filter(Boolean)
    // The summary is stored, and the guard leaves the model's own words alone.
    return sections.length > 0 ? secretsOf(projectRoot(ctx)).redact([INSTRUCTION, ...sections].join("\n\n")) : ""
  }

  return {
    id: "plugspan.compaction",
    async setup(ctx) {
      await ctx.session.hook("compaction", async (event) => {
        const text = await whatSurvives(ctx, event)
        if (!settings.prompt) return addToCompaction(event, text)
        const report = (cause: string): void => reporter.problem({ subject: "plugspan compaction", cause })
        await replaceCompactionPrompt(ctx, event, `${settings.prompt}\n\n${text}`.trim(), report)
      })
    },
  }
}
