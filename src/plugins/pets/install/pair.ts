import { once } from "node:events"
import { chmodSync, mkdirSync, rmSync } from "node:fs"
import { type AddressInfo, createServer } from "node:net"
import path from "node:path"
import { writeAtomically } from "../../../platform/atomic-write.ts"
import { newPairing, type Pairing, pairingFile, readPairing } from "../pairing.ts"
import { browserFiles } from "./browser-files.ts"

export interface PairOptions {
  /** 0 is any free port. */
  port?: number
  /** Makes a new token, which locks out every copy of the old one. */
  reset?: boolean
}

// Below the ports that systems hand out by themselves, so that they are still free after a restart.
const USUAL_PORTS = Array.from({ length: 50 }, (_, index) => 17_387 + index)

async function freePort(candidates: number[]): Promise<number> {
  for (const candidate of candidates) {
    const server = createServer().listen(candidate, "127.0.0.1")
    if (!(await once(server, "listening").catch(() => false))) continue
    const { port } = server.address() as AddressInfo
    await once(server.close(), "close")
    return port
  }
  throw new Error(`port ${candidates[0]} is not free. Choose another with --port.`)
}

/** Writes the token and the browser's files into `folder`. A pairing that exists is kept, and its files are renewed. */
export async function pair(folder: string, { port, reset }: PairOptions = {}): Promise<Pairing> {
  const previous = await (reset ? readPairing(folder).catch(() => undefined) : readPairing(folder))
  const keepsPort = previous && (port === undefined || port === previous.port)
  const chosen = keepsPort ? previous.port : await freePort(port === undefined ? USUAL_PORTS : [port])
  const fresh = newPairing(chosen)
  const pairing = { ...fresh, ...previous, port: chosen, ...(reset && { token: fresh.token }) }
  const files = browserFiles(pairing)
  mkdirSync(folder, { recursive: true })
  chmodSync(folder, 0o700)
  for (const [name, text] of Object.entries(files)) writeAtomically(path.join(folder, name), text, 0o600)
  writeAtomically(pairingFile(folder), `${JSON.stringify(pairing, null, 2)}\n`, 0o600)
  return pairing
}

/** The hub notices, and exits. */
export function unpair(folder: string): void {
  for (const file of [pairingFile(folder), path.join(folder, "page.html"), path.join(folder, "extension")]) {
    rmSync(file, { recursive: true, force: true })
  }
}
