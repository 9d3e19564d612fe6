import { type Channel, openChannel, type Socket } from "./channel.ts"
import type { Role } from "./messages.ts"

export const PROTOCOL_PATH = "/v1/"
export const HANDSHAKE_MS = 10_000

export interface Address {
  port: number
  token: string
}

export interface ClientSocket extends Socket {
  binaryType: string
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void
  addEventListener(type: "close" | "error", listener: () => void): void
}

export interface Connection {
  send(message: object): void
  close(): void
  closed: Promise<void>
}

export interface Client<Incoming> {
  role: Role
  openSocket(url: string): ClientSocket
  onMessage(message: Incoming): void
}

/** Resolves once the hub has shown that it holds the token, or with nothing when no such hub answers. */
export function connect<Incoming>({ port, token }: Address, client: Client<Incoming>): Promise<Connection | undefined> {
  const nonce = crypto.randomUUID()
  const socket = client.openSocket(`ws://127.0.0.1:${port}${PROTOCOL_PATH}${client.role}?nonce=${nonce}`)
  socket.binaryType = "arraybuffer"
  socket.addEventListener("error", () => {})
  const closed = new Promise<void>((resolve) => socket.addEventListener("close", () => resolve()))

  return new Promise<Connection | undefined>((resolve) => {
    let channel: Channel | undefined
    let welcomed = false
    const giveUp = (): void => {
      clearTimeout(deadline)
      socket.close()
      resolve(undefined)
    }
    const deadline = setTimeout(giveUp, HANDSHAKE_MS)
    void closed.then(giveUp)

    function onText(text: string): void {
      if (welcomed) return client.onMessage(JSON.parse(text) as Incoming)
      welcomed = true
      clearTimeout(deadline)
      resolve({ send: (message) => channel?.send(message), close: () => socket.close(), closed })
    }

    socket.addEventListener("message", ({ data }) => {
      if (channel) return channel.receive(data)
      channel = openChannel(socket, { side: "client", token, context: [client.role, nonce, String(data)], onText })
      channel.send({ type: "hello" })
    })
  })
}

export interface Link {
  /** False while there is no connection. Nothing is queued: `onUp` is the moment to send the present state. */
  send(message: object): boolean
  stop(): void
}

interface Reconnector {
  dial(): Promise<Connection | undefined>
  pause(ms: number): Promise<unknown>
  onUp(): void
  onDown?(): void
}

const FIRST_PAUSE_MS = 100
const LONGEST_PAUSE_MS = 2_000

export function stayConnected({ dial, pause, onUp, onDown }: Reconnector): Link {
  let connection: Connection | undefined
  let stopped = false

  async function run(): Promise<void> {
    for (let pauseMs = FIRST_PAUSE_MS; !stopped; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
      connection = await dial()
      if (stopped) return connection?.close()
      if (connection) {
        onUp()
        await connection.closed
        connection = undefined
        pauseMs = FIRST_PAUSE_MS
      }
      onDown?.()
      await pause(pauseMs)
    }
  }

  void run()
  return {
    send(message) {
      connection?.send(message)
      return connection !== undefined
    },
    stop() {
      stopped = true
      connection?.close()
    },
  }
}
