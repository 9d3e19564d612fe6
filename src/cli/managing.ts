// What the commands that manage plugins have in common.
import { type Command, Option } from "commander"
import type { Generation } from "../contract/plugins.ts"
import { printable } from "../contract/printable.ts"
import { shortPath } from "../load/places.ts"
import { withoutCredentials } from "../load/sources.ts"
import { Changes } from "../manage/changes.ts"
import type { Workplace } from "../manage/scope.ts"
import type { Update } from "../manage/updates.ts"
import { findOpenCodes } from "../platform/opencodes.ts"
import { paint } from "./paint.ts"
import { projectAt } from "./project.ts"

export interface ScopeFlags {
  global?: boolean
  project?: boolean
}

export function withScope(command: Command): Command {
  return command
    .addOption(new Option("-g, --global", "in the global config").conflicts("project"))
    .option("-p, --project", "in this project's config")
}

export async function workplace({ global, project }: ScopeFlags): Promise<Workplace> {
  const directory = process.cwd()
  return {
    directory,
    worktree: (await projectAt(directory)).root,
    env: process.env,
    scope: project ? "project" : global ? "global" : undefined,
    progress: (message) => console.error(`${printable(message)}…`),
  }
}

/** The generations that are installed. With no OpenCode to be found, as with the desktop app alone, it is 2. */
export async function installedHosts(): Promise<[Generation, ...Generation[]]> {
  const [first = "v2", ...others] = (await findOpenCodes()).map(({ generation }) => generation)
  return [first, ...others]
}

/** Prints the changes, and says whether there are any. */
export function showChanges(changes: Changes): boolean {
  const files = changes.preview()
  for (const { file, notes } of files) {
    console.log(paint("bold", printable(shortPath(file, process.cwd()))))
    for (const note of notes) console.log(`  ${paint(note.startsWith("-") ? "red" : "green", printable(note))}`)
  }
  if (files.length === 0) console.log("Nothing to change.")
  return files.length > 0
}

/** Shows the changes, and asks whether to make them if there is someone to ask. */
export async function isWanted(
  changes: Changes,
  { yes, dryRun }: { yes?: boolean; dryRun?: boolean },
): Promise<boolean> {
  if (!showChanges(changes) || dryRun) return false
  if (yes || !process.stdin.isTTY) return true
  const { confirm } = await import("@clack/prompts")
  return (await confirm({ message: "Make these changes?" })) === true
}

/** Prints rows in columns. A row's cell past the headings goes on a line of its own. */
export function showTable(headings: string[], rows: (string | undefined)[][]): void {
  const cells = [headings, ...rows].map((row) => headings.map((_, column) => printable(row[column] ?? "-")))
  const widths = headings.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)))
  for (const [index, row] of cells.entries()) {
    const line = row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd()
    const remark = rows[index - 1]?.[headings.length]
    console.log(index === 0 ? paint("dim", line) : line)
    if (remark) console.log(`  ${paint("yellow", printable(remark))}`)
  }
}

/** A command that edits the config for each plugin named. The edit may give a remark. */
export function defineEdit(
  command: Command,
  naming: string,
  edit: (changes: Changes, word: string, place: Workplace) => Promise<string | void>,
): void {
  withScope(command)
    .argument("<plugin...>", naming)
    .action(async (words: string[], flags: ScopeFlags) => {
      const place = await workplace(flags)
      for (const word of words) {
        const changes = new Changes()
        const remark = await edit(changes, word, place)
        changes.write()
        showChanges(changes)
        if (remark) console.log(remark)
      }
    })
}

/** A command that ends in a table of versions. */
export function defineUpdates(command: Command, job: (words: string[], place: Workplace) => Promise<Update[]>): void {
  withScope(command)
    .argument("[plugin...]", "only these")
    .option("--json", "print one JSON object")
    .action(async (words: string[], flags: ScopeFlags & { json?: boolean }) => {
      const updates = await job(words, await workplace(flags))
      const plugins = updates.map((update) => ({ ...update, spec: withoutCredentials(update.spec) }))
      if (plugins.some(({ status }) => status === "failed")) process.exitCode = 1
      if (flags.json) return console.log(JSON.stringify({ version: 1, plugins }, null, 2))
      if (plugins.length === 0) return console.log("No plugin comes from a package.")
      showTable(
        ["PLUGIN", "INSTALLED", "AVAILABLE", "STATUS"],
        plugins.map(({ spec, installed, available, status, detail }) => [spec, installed, available, status, detail]),
      )
    })
}
