import path from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { pathToFileURL } from "node:url"
import { type Command, InvalidArgumentError, Option } from "commander"
import { Changes } from "../../manage/changes.ts"
import { switchBuiltin } from "../../manage/switch.ts"
import { reachHub } from "../../plugins/pets/hub/launch.ts"
import { pair, type PairOptions, unpair } from "../../plugins/pets/install/pair.ts"
import { type Pairing, petsFolder } from "../../plugins/pets/pairing.ts"
import { showChanges, workplace } from "../managing.ts"
import { paint } from "../paint.ts"
import { projectAt } from "../project.ts"

// The hub of an old token needs a moment to give up the port.
const HANDOVER_MS = 10_000
const PAUSE_MS = 250

function port(written: string): number {
  if (!/^\d+$/.test(written) || Number(written) > 65_535) throw new InvalidArgumentError("A port is 0 to 65535.")
  return Number(written)
}

async function checkHub(folder: string, pairing: Pairing, deadline = Date.now() + HANDOVER_MS): Promise<void> {
  try {
    const connection = await reachHub(folder, pairing, { role: "viewer", onMessage() {} })
    connection.close()
  } catch (error) {
    if (Date.now() > deadline) throw error
    await sleep(PAUSE_MS)
    await checkHub(folder, pairing, deadline)
  }
}

function instructions(folder: string): string {
  return `${paint("bold", "All sessions on one page")}
  Open ${paint("cyan", pathToFileURL(path.join(folder, "page.html")).href)}

${paint("bold", "Pets on every page in Chrome")}
  1. Open chrome://extensions and switch on Developer mode.
  2. Choose "Load unpacked" and pick ${paint("cyan", path.join(folder, "extension"))}
     If it is loaded already, press its reload button.

Both hold the token that approves commands, so keep them to yourself.
A session gets its pet when it is next active. OpenCode 1 must be restarted first.`
}

async function run({ off = false, ...options }: PairOptions & { off?: boolean }): Promise<void> {
  const [folder, changes] = [petsFolder(), new Changes()]
  // Revoking the token does not wait for a config that may be broken.
  if (off) unpair(folder)
  await switchBuiltin(changes, "pets", !off, await workplace({ global: true }))
  if (!off) await checkHub(folder, await pair(folder, options))
  changes.write()
  if (changes.preview().length > 0 && showChanges(changes)) console.log()
  console.log(
    off
      ? "The pets are off, and the token is deleted. Remove the extension in chrome://extensions."
      : instructions(folder),
  )

  const { options: here } = await projectAt(process.cwd())
  if (Boolean(here.pets) !== off) return
  const fix = `plugspan ${off ? "disable" : "enable"} pets --project`
  console.log(paint("yellow", `\nThis project has plugspan options of its own. To change them too, run "${fix}".`))
}

export function define(command: Command): void {
  command
    .option("--port <number>", "the hub's port on 127.0.0.1; 0 is any free one", port)
    .option("--reset", "make a new token, which locks out every copy of the old one")
    .addOption(new Option("--off", "switch the pets off and delete the token").conflicts(["port", "reset"]))
    .action(run)
}
