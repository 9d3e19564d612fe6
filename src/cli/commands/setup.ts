import type { Command } from "commander"
import { printable } from "../../contract/printable.ts"
import { Changes } from "../../manage/changes.ts"
import { applySetup, planSetup, planUndo } from "../../manage/setup.ts"
import { findOpenCodes } from "../../platform/opencodes.ts"
import { isWanted, type ScopeFlags, withScope, workplace } from "../managing.ts"

interface Flags extends ScopeFlags {
  undo?: boolean
  yes?: boolean
  dryRun?: boolean
  spec?: string
}

async function setup(flags: Flags): Promise<void> {
  const [place, found] = await Promise.all([workplace(flags), findOpenCodes()])
  for (const { version, binary } of found) console.log(`Found OpenCode ${version} at ${binary}`)
  if (found.length === 0) console.log("Found no OpenCode, so this sets up for both.")
  const changes = new Changes()
  const hosts = found.length > 0 ? found.map(({ generation }) => generation) : (["v2", "v1"] as const)
  const plugins = await planSetup(changes, hosts, place, flags.spec)
  const lines = plugins.flatMap(({ name, state, needsPlugspan, detail }) => {
    if (needsPlugspan || state === "bridged") return `plugspan will run ${name}`
    return state === "failed" ? `${name} fails even so: ${detail}` : []
  })
  for (const line of new Set(lines)) console.log(printable(line))
  if (!(await isWanted(changes, flags))) return
  await applySetup(changes, place)
  console.log('Done. Restart OpenCode. "plugspan setup --undo" takes this back.')
}

async function undo(flags: Flags): Promise<void> {
  const changes = new Changes()
  const forget = await planUndo(changes, await workplace(flags))
  if (!(await isWanted(changes, flags))) return
  changes.write()
  forget()
}

export function define(command: Command): void {
  withScope(command)
    .option("-y, --yes", "do not ask before making the changes")
    .option("--dry-run", "only show the changes")
    .option("--undo", "restore the files that setup changed")
    .option("--spec <spec>", "list plugspan by this spec instead of the folder that it runs from")
    .action((flags: Flags) => (flags.undo ? undo(flags) : setup(flags)))
}
