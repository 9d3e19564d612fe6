import { spawn } from "node:child_process"
import { once } from "node:events"
import { createConnection } from "node:net"
import { setTimeout as sleep } from "node:timers/promises"
import { WebSocket } from "ws"
import { bun } from "../../../platform/bun.ts"
import { launchOf } from "../../../platform/child.ts"
import type { Pairing } from "../pairing.ts"
import { type Client, connect, type Connection } from "../protocol/link.ts"

const START_MS = 30_000
const POLL_MS = 50

export async function isListening(port: number): Promise<boolean> {
  const socket = createConnection(port, "127.0.0.1")
  const answered = await once(socket, "connect").then(Boolean, () => false)
  socket.destroy()
  return answered
}

/** A process of its own, so that it outlives the OpenCode that started it and never takes its time. */
async function launchHub(folder: string, port: number): Promise<void> {
  // Inside OpenCode the executable is OpenCode itself, or Electron.
  const self = { binary: process.execPath, env: { BUN_BE_BUN: "1", ELECTRON_RUN_AS_NODE: "1" } }
  const { binary, args, env } = launchOf("plugins/pets/hub/main.entry", bun && self, self.env)
  const hub = spawn(binary, [...args, folder], {
    cwd: folder,
    env,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
  hub.unref()
  await once(hub, "spawn")
  const deadline = Date.now() + START_MS
  while (hub.exitCode === null && Date.now() < deadline && !(await isListening(port))) await sleep(POLL_MS)
}

/** Connects to the pairing's hub, and starts it first when nothing listens on its port. */
export async function reachHub<Incoming>(
  folder: string,
  pairing: Pairing,
  client: Omit<Client<Incoming>, "openSocket">,
): Promise<Connection> {
  if (!(await isListening(pairing.port))) await launchHub(folder, pairing.port)
  const connection = await connect(pairing, { ...client, openSocket: (url) => new WebSocket(url) })
  if (connection) return connection
  if (!(await isListening(pairing.port))) throw new Error(`The hub did not start on port ${pairing.port}.`)
  throw new Error(`Another program listens on port ${pairing.port}. Choose a free one with "plugspan pets --port".`)
}
