import { isRecord } from "../../translate/tools.ts"
import { mapStrings } from "../secrets/strings.ts"
import { filesChangedBy } from "../touched-files.ts"
import { runForModel } from "./check.ts"
import { inspectCode } from "./code/inspect.ts"
import { loseSecret, overwrite, remove } from "./files/damage.ts"
import { expose } from "./files/secrets.ts"
import { inspectQuery } from "./programs/databases.ts"
import { searchFiles } from "./programs/readers.ts"
import type { Shell } from "./shell/shell.ts"
import { quoted } from "./shell/text.ts"

type Input = Record<string, unknown>

const textOf = (value: unknown): string => (typeof value === "string" ? value : "")
const pathOf = (shell: Shell, value: unknown): string =>
  textOf(value)
    .replace(/^file:\/\//, "")
    .replace(/^~(?=\/|$)/, () => shell.homeOf(""))
const inFolder = (shell: Shell, folder: unknown): Shell => shell.fork({ cwd: shell.resolve(pathOf(shell, folder)) })

function patch(shell: Shell, { patchText }: Input): void {
  for (const section of textOf(patchText).split(/^(?=[ \t]*\*\*\* \w+ File:)/m)) {
    const [file, movedTo] = filesChangedBy("patch", { patchText: section }).map((name) => pathOf(shell, name))
    if (!file) continue
    const kind = /\w+/.exec(section)?.[0]
    if (kind === "Delete" || movedTo) remove(shell, file, false)
    if (kind === "Update") loseSecret(shell, file)
    if (kind === "Add" || movedTo) overwrite(shell, movedTo ?? file)
    shell.write(file, section.match(/^\+.*/gm)?.join("\n") ?? "")
  }
}

const nothing = (): void => {}

/** OpenCode's own tools. What a subagent or code mode calls is checked call by call. */
const OWN_TOOLS: Record<string, (shell: Shell, input: Input) => void> = {
  shell: (shell, input) => runForModel(inFolder(shell, input.workdir), textOf(input.command)),
  read: (shell, input) => expose(shell, pathOf(shell, input.path), "secret.read"),
  grep: (shell, input) => {
    const place = pathOf(shell, input.path) || "."
    expose(shell, place, "secret.read")
    if (input.include) searchFiles(shell, place, textOf(input.include))
  },
  write: (shell, input) => {
    overwrite(shell, pathOf(shell, input.path))
    shell.write(pathOf(shell, input.path), textOf(input.content))
  },
  edit: (shell, input) => {
    loseSecret(shell, pathOf(shell, input.path))
    shell.write(pathOf(shell, input.path), textOf(input.newString))
  },
  patch,
  glob: nothing,
  subagent: nothing,
  execute: nothing,
  question: nothing,
  todowrite: nothing,
}

const COMMAND_KEY = /^(?:(?:shell|bash)_?)?(?:commands?|cmd|command_?line|script|run)$/i
const PATH_KEY = /(?:paths?|files?|file_?names?|directory|dir|folder|source|src|uri|url)$/i
const QUERY_KEY = /^(?:sql|statements?|query)$/i
const RUNS = /\b(?:shell|bash|terminal|pty|exec(?:ute)?|run|eval|repl|python|process)\b/
const DELETES = /\b(?:delete|remove|rm|unlink|trash)\b/
const ONLY_NAMES = /\b(?:list|ls|stat|info|exists|tree|glob|status|create directory)\b/
const TEARS_DOWN =
  /\b(?:delete|drop|destroy|terminate) (?:\w+ )?(?:repo(?:sitory)?|project|cluster|namespace|bucket|stack|instance)s?$/
const DROPS = /\b(?:drop|delete|truncate|reset) (?:database|schema|table|collection)s?$/

/** An MCP or plugin tool is judged by the words in its name and by the names of its arguments. */
function foreignTool(outer: Shell, tool: string, input: Input): void {
  const name = tool.replace(/(?<=[a-z])(?=[A-Z])|[_.-]+/g, " ").toLowerCase()
  const shell = inFolder(outer, input.cwd ?? input.workdir)
  if (TEARS_DOWN.test(name)) shell.inspection.report("cloud.delete", tool)
  if (DROPS.test(name)) shell.inspection.report("database.drop", tool)
  const args = Array.isArray(input.args) ? input.args.map((arg) => ` ${quoted(String(arg))}`).join("") : ""
  if (Array.isArray(input.command)) shell.call(input.command.map(String))
  mapStrings(input, (text, key) => {
    if (COMMAND_KEY.test(key) && RUNS.test(name) && key !== "script") runForModel(shell.fork(), text + args)
    else if (COMMAND_KEY.test(key)) shell.fork().runIfScript(text + args)
    else if (key === "code" && RUNS.test(name))
      inspectCode(text, shell, /python|ruby/.test(name + textOf(input.language)) ? "other" : "javascript")
    else if (QUERY_KEY.test(key) && !/\b(?:search|docs|explain|format)\b/.test(name)) inspectQuery(shell, text)
    else if (PATH_KEY.test(key) && !/^https?:/.test(text) && !ONLY_NAMES.test(name)) {
      if (DELETES.test(name)) remove(shell, pathOf(shell, text), true)
      else if (/\b(?:write|create|save)\b/.test(name)) overwrite(shell, pathOf(shell, text))
      else expose(shell, pathOf(shell, text), "secret.read")
    }
    return text
  })
}

export function inspectTool(shell: Shell, tool: string, input: unknown): void {
  if (!isRecord(input)) return
  if (Object.hasOwn(OWN_TOOLS, tool)) OWN_TOOLS[tool]?.(shell, input)
  else foreignTool(shell, tool, input)
}
