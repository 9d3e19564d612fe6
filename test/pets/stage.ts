// What the tests and the bench set up: a pairing, a hub, clients of it, a web site and Chromium.
import { once } from "node:events"
import { mkdtempSync, rmSync } from "node:fs"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { tmpdir } from "node:os"
import path from "node:path"
import { execFileSync } from "node:child_process"
import { pathToFileURL } from "node:url"
import { type BrowserContext, chromium } from "playwright-core"
import { WebSocket } from "ws"
import { pair } from "../../src/plugins/pets/install/pair.ts"
import type { Pairing } from "../../src/plugins/pets/pairing.ts"
import { type Address, connect, type Connection } from "../../src/plugins/pets/protocol/link.ts"
import type { Role, Session, ToAgent, ToViewer } from "../../src/plugins/pets/protocol/messages.ts"

export interface Paired {
  /** The value for XDG_DATA_HOME. */
  data: string
  folder: string
  pairing: Pairing
  pageUrl: string
  remove(): void
}

export async function paired(): Promise<Paired> {
  const data = mkdtempSync(path.join(tmpdir(), "pets é "))
  const folder = path.join(data, "plugspan", "pets")
  const pairing = await pair(folder, { port: 0 })
  const pageUrl = pathToFileURL(path.join(folder, "page.html")).href
  return { data, folder, pairing, pageUrl, remove: () => rmSync(data, { recursive: true, force: true }) }
}

export interface TestClient extends Connection {
  heard: (ToAgent | ToViewer)[]
  report(session: Partial<Session> & { id: string }): void
}

export async function client(address: Address, role: Role): Promise<TestClient> {
  const heard: TestClient["heard"] = []
  const connection = await connect<ToAgent | ToViewer>(address, {
    role,
    openSocket: (url) => new WebSocket(url),
    onMessage: (message) => heard.push(message),
  })
  if (!connection) throw new Error("The hub did not welcome the client.")
  const usual = { agent: "OpenCode 2", directory: "/home/dev/shop", state: "thinking" }
  const report: TestClient["report"] = (session) =>
    connection.send({ type: "session", session: { ...usual, ...session } })
  return { ...connection, heard, report }
}

/** Serves one page at every path. */
export async function site(html: string, headers = {}): Promise<{ url: string; close(): void }> {
  const server = createServer((_, response) =>
    response.writeHead(200, { "content-type": "text/html", ...headers }).end(html),
  )
  await once(server.listen(0, "127.0.0.1"), "listening")
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  }
}

/** Chromium with the extension in `folder` loaded. */
export function browser(folder: string, options: object = {}): Promise<BrowserContext> {
  const extension = path.join(folder, "extension")
  const quiet = ["background-networking", "component-update", "sync", "quic", "gpu"].map((name) => `--disable-${name}`)
  return chromium.launchPersistentContext("", {
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: [...quiet, "--no-first-run", `--disable-extensions-except=${extension}`, `--load-extension=${extension}`],
    // In the C locale, Chromium cannot open a folder whose name has an accent.
    env: { ...process.env, LC_ALL: "C.UTF-8" },
    ...options,
  })
}
