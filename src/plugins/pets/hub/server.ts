import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { createServer, type IncomingMessage } from "node:http"
import type { AddressInfo } from "node:net"
import { type WebSocket, WebSocketServer } from "ws"
import { extensionId, type Pairing } from "../pairing.ts"
import { openChannel } from "../protocol/channel.ts"
import { LIMITS } from "../protocol/limits.ts"
import { HANDSHAKE_MS, PROTOCOL_PATH } from "../protocol/link.ts"
import type { Role } from "../protocol/messages.ts"
import { type Peer, Switchboard } from "./switchboard.ts"

export interface Hub {
  port: number
  /** How many clients that hold the token are connected. */
  peers(): number
  close(): void
}

interface Caller {
  role: Role
  nonce: string
  pass?: string
}

const CALL = new RegExp(`^${PROTOCOL_PATH}(?<role>agent|viewer)\\?nonce=(?<nonce>[\\w-]{16,64})(&pass=(?<pass>\\w+))?$`)
// The local page is a file. Any site's sandboxed frame has the same origin, so the page also names the extension's id.
const FILE_ORIGINS = ["file://", "null"]
// A client this far behind has stopped reading. It gets the present state when it reconnects.
const BACKLOG_BYTES = 64 * LIMITS.frameBytes

const hasOwnHost = ({ headers, socket }: IncomingMessage): boolean => headers.host === `127.0.0.1:${socket.localPort}`

function callerOf(request: IncomingMessage, extension: string): Caller | undefined {
  const caller = CALL.exec(request.url ?? "")?.groups as Caller | undefined
  const { origin } = request.headers
  if (!hasOwnHost(request)) return undefined
  if (origin === undefined) return caller
  const isLocalPage = FILE_ORIGINS.includes(origin) && caller?.pass === extension
  return caller?.role === "viewer" && (isLocalPage || origin === `chrome-extension://${extension}`) ? caller : undefined
}

/** Serves no page and no file: what runs in the browser never comes from a port that someone else could take. */
export async function startHub(pairing: Pairing): Promise<Hub> {
  const switchboard = new Switchboard()
  const peers = new Set<Peer>()
  const extension = extensionId(pairing)
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LIMITS.frameBytes })

  function serve(socket: WebSocket, { role, nonce }: Caller): void {
    const ownNonce = randomUUID()
    const deadline = setTimeout(() => socket.terminate(), HANDSHAKE_MS)
    const channel = openChannel(socket, { side: "hub", token: pairing.token, context: [role, nonce, ownNonce], onText })
    const peer: Peer = {
      role,
      send: (message) => (socket.bufferedAmount > BACKLOG_BYTES ? socket.terminate() : channel.send(message)),
    }

    function onText(text: string): void {
      if (socket.readyState !== socket.OPEN) return
      if (peers.has(peer)) return switchboard.hear(peer, text)
      clearTimeout(deadline)
      peers.add(peer)
      channel.send({ type: "welcome" })
      switchboard.join(peer)
    }

    socket.on("message", channel.receive)
    socket.on("error", () => socket.terminate())
    socket.on("close", () => {
      clearTimeout(deadline)
      if (peers.delete(peer)) switchboard.leave(peer)
    })
    socket.send(ownNonce)
  }

  // A plain request learns only that something listens.
  const server = createServer((request, response) => {
    const isProbe = request.url === "/" && hasOwnHost(request) && request.headers.origin === undefined
    response.writeHead(isProbe ? 204 : 403, { connection: "close" }).end()
  })
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => socket.destroy())
    const caller = sockets.clients.size < LIMITS.connections ? callerOf(request, extension) : undefined
    if (caller) sockets.handleUpgrade(request, socket, head, (upgraded) => serve(upgraded, caller))
    else socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
  })
  await once(server.listen(pairing.port, "127.0.0.1"), "listening")

  return {
    port: (server.address() as AddressInfo).port,
    peers: () => peers.size,
    close() {
      server.close()
      for (const socket of sockets.clients) socket.terminate()
    },
  }
}
