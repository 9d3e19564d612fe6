import type { z } from "zod"
import { causeOf, type Reporter } from "../../contract/reporter.ts"
import type * as V2 from "../../contract/v2.ts"
import { projectRoot, settingPath } from "../project.ts"
import { readUserFile } from "../user-file.ts"
import { parseDotenv } from "./dotenv.ts"
import type schema from "./settings.ts"

type Environment = Record<string, string | undefined>

const REFERENCE = /(\\?)\$\{(\w+)(?::-([^{}]*))?\}/g
/** Linux starts no program that has a longer variable. */
const LONGEST_VARIABLE = 131_071

export default function env(settings: z.output<typeof schema>, reporter: Reporter): V2.Plugin {
  function assign(environment: Environment, name: string, written: string, literal = false): void {
    // Windows has one PATH however it is spelt.
    const keyOf = (wanted: string): string =>
      (process.platform === "win32" && Object.keys(environment).find((key) => key.toUpperCase() === wanted)) || wanted
    const resolve = (whole: string, escaped: string, other: string, fallback = ""): string =>
      escaped ? whole.slice(1) : environment[keyOf(other)] || fallback
    const value = literal ? written : written.replace(REFERENCE, resolve)
    if (Buffer.byteLength(`${name}=${value}`) <= LONGEST_VARIABLE) environment[keyOf(name)] = value
    else reporter.problem({ subject: "plugspan env", cause: `${name} is not set: it is longer than 128 KB.` })
  }

  async function loadFile(environment: Environment, file: string): Promise<void> {
    const text = await readUserFile(file)
    if (text === undefined) return reporter.log("debug", `env: there is no ${file}`)
    const { assignments, badLines } = parseDotenv(text)
    for (const { name, value, literal } of assignments) assign(environment, name, value, literal)
    if (badLines.length > 0)
      throw new Error(`Line ${badLines.slice(0, 10).join(", ")} is not NAME=value in UTF-8, and is left out.`)
  }

  return {
    id: "plugspan.env",
    async setup(ctx) {
      const root = projectRoot(ctx)
      const files = settings.files.map((file) => settingPath(root, file))
      await ctx.shell.hook("create.before", async ({ env: environment }) => {
        environment.PROJECT_ROOT = root
        for (const file of files) {
          await loadFile(environment, file).catch((error) => reporter.problem({ subject: file, cause: causeOf(error) }))
        }
        for (const [name, value] of Object.entries(settings.variables)) {
          if (value === null) delete environment[name]
          else assign(environment, name, String(value))
        }
      })
    },
  }
}
