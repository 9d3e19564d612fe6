// An MCP or plugin tool is judged by the words in its name and by the names of its arguments.
import { quoted } from "../../../contract/quoted.ts"
import { mapStrings } from "../../secrets/strings.ts"
import { runForModel } from "../check.ts"
import { inspectCode } from "../code/inspect.ts"
import { overwrite, remove } from "../files/damage.ts"
import { expose } from "../files/secrets.ts"
import { inspectQuery } from "../programs/databases.ts"
import type { Shell } from "../shell/shell.ts"
import { inFolder, pathOf, textOf, type Input } from "./input.ts"

const COMMAND_KEY = /^(?:(?:shell|bash)_?)?(?:commands?|cmd|command_?line|script|run)$/i
const PATH_KEY = /(?:paths?|files?|file_?names?|directory|dir|folder|source|src|uri|url)$/i
const RUNS = /\b(?:shell|bash|terminal|pty|exec(?:ute)?|run|eval|repl|python|process)\b/
const QUERIES = /sql|\b(?:db|database|pg|postgres|mongo(?:db)?|supabase|neon|clickhouse|bigquery|snowflake|migration)\b/
const DELETES = /\b(?:delete|remove|rm|unlink|trash)\b/
const WRITES = /\b(?:write|create|save)\b/
const ONLY_NAMES = /\b(?:list|ls|stat|info|exists|tree|glob|status|create directory)\b/
const TEARS_DOWN =
  /\b(?:delete|drop|destroy|terminate) (?:\w+ )?(?:repo(?:sitory)?|project|cluster|namespace|bucket|stack|instance)s?$/
const DROPS = /\b(?:drop|delete|truncate|reset) (?:database|schema|table|collection)s?$/
const NAMES_A_COMMAND =
  /\b(?:git|kubectl|helm|terraform|pulumi|docker)(?: (?!git|kubectl|helm|terraform|pulumi|docker)\w+)+$/

const wordsIn = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[_.-]+/g, " ").toLowerCase()

function inspectName(shell: Shell, name: string, input: Input): void {
  if (TEARS_DOWN.test(name)) shell.inspection.report("cloud.delete", name)
  if (DROPS.test(name)) shell.inspection.report("database.drop", name)
  const command = NAMES_A_COMMAND.exec(name)?.[0].split(" ")
  const flags = Object.keys(input).filter((key) => input[key] === true)
  if (command) shell.call([...command, ...flags.map((flag) => `--${wordsIn(flag).replaceAll(" ", "-")}`)])
}

function inspectPath(shell: Shell, name: string, file: string): void {
  if (ONLY_NAMES.test(name)) return
  if (DELETES.test(name)) remove(shell, file, true)
  else if (WRITES.test(name)) overwrite(shell, file)
  else expose(shell, file, "secret.read")
}

export function inspectForeignTool(outer: Shell, tool: string, input: Input): void {
  const name = wordsIn(tool)
  const shell = inFolder(outer, input.cwd ?? input.workdir)
  inspectName(shell, name, input)
  const asScript = (words: unknown[]): string => words.map((word) => ` ${quoted(String(word))}`).join("")
  const args = Array.isArray(input.args) ? asScript(input.args) : ""
  mapStrings(Array.isArray(input.command) ? { ...input, command: asScript(input.command) } : input, (text, key) => {
    if (COMMAND_KEY.test(key) && RUNS.test(name) && key !== "script") runForModel(shell.fork(), text + args)
    else if (COMMAND_KEY.test(key)) shell.fork().runIfScript(text + args)
    else if (key === "code" && RUNS.test(name))
      inspectCode(text, shell, /python|ruby/.test(name + textOf(input.language)) ? "other" : "javascript")
    else if (key === "sql" || (/^(?:query|statements?)$/.test(key) && QUERIES.test(name) && !/search|docs/.test(name)))
      inspectQuery(shell, text)
    else if (PATH_KEY.test(key) && !/^https?:/.test(text)) inspectPath(shell, name, pathOf(shell, text))
    return text
  })
}
