import { isRecord } from "../../../contract/record.ts"
import { filesChangedBy } from "../../../translate/touched-files.ts"
import { runForModel } from "../check.ts"
import { loseSecret, overwrite, remove } from "../files/damage.ts"
import { expose } from "../files/secrets.ts"
import { searchFiles } from "../programs/readers.ts"
import type { Shell } from "../shell/shell.ts"
import { inspectForeignTool } from "./foreign.ts"
import { inFolder, pathOf, textOf, type Input } from "./input.ts"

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

export function inspectTool(shell: Shell, tool: string, input: unknown): void {
  if (!isRecord(input)) return
  if (Object.hasOwn(OWN_TOOLS, tool)) OWN_TOOLS[tool]?.(shell, input)
  else inspectForeignTool(shell, tool, input)
}
