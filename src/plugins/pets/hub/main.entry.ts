// The hub's process, started by whoever finds none. Of several that start at once, the one that gets the port stays.
import { setTimeout as sleep } from "node:timers/promises"
import { isDeepStrictEqual } from "node:util"
import { readPairing } from "../pairing.ts"
import { startHub } from "./server.ts"

const CHECK_MS = 500
const IDLE_MS = 60_000

const folder = process.argv[2] ?? "."
const pairing = await readPairing(folder)
if (!pairing) throw new Error(`There is no pairing in ${folder}.`)
const hub = await startHub(pairing)

// A new or deleted pairing revokes the token, and with it every connection.
const stillPaired = async (): Promise<boolean> =>
  isDeepStrictEqual(pairing, await readPairing(folder).catch(() => null))
for (let idleMs = 0; idleMs < IDLE_MS && (await stillPaired()); idleMs = hub.peers() > 0 ? 0 : idleMs + CHECK_MS) {
  await sleep(CHECK_MS)
}
process.exit(0)
