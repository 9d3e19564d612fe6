// Runs in the hub, in OpenCode and in the browser, so it uses only what all of them have.

/** The part of a WebSocket that the browser's and the ws package's share. */
export interface Socket {
  send(data: string | Uint8Array<ArrayBuffer>): void
  close(): void
}

export interface Channel {
  send(message: object): void
  /** Takes each frame that arrives. One that was not sealed with the token closes the socket. */
  receive(frame: unknown): void
}

interface Terms {
  side: "client" | "hub"
  token: string
  /** The role and both nonces, which make the key good for this connection only. */
  context: readonly string[]
  /** Gets the text of each message, in order. */
  onText(text: string): void
}

const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text)

async function connectionKey({ token, context }: Terms): Promise<CryptoKey> {
  const secret = await crypto.subtle.importKey("raw", utf8(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"])
  const bytes = await crypto.subtle.sign("HMAC", secret, utf8(context.join(" ")))
  return crypto.subtle.importKey("raw", bytes, "AES-GCM", false, ["encrypt", "decrypt"])
}

/** Gives one direction's frames their turn and their number, so that none can be replayed, dropped or reflected. */
function direction(fromHub: boolean, onFailure: () => void): (step: (cipher: AesGcmParams) => Promise<void>) => void {
  let count = 0n
  let previous = Promise.resolve()
  return (step) => {
    const iv = new DataView(new ArrayBuffer(12))
    iv.setUint32(0, Number(fromHub))
    iv.setBigUint64(4, count++)
    previous = previous.then(() => step({ name: "AES-GCM", iv: iv.buffer }))
    previous.catch(onFailure)
  }
}

/**
 * Seals every message with a key made from the token, which is itself never sent. Any local user can listen on the
 * hub's port while it is down; a proof at the start alone would let that listener relay it and keep the connection.
 */
export function openChannel(socket: Socket, terms: Terms): Channel {
  const key = connectionKey(terms)
  const outgoing = direction(terms.side === "hub", () => socket.close())
  const incoming = direction(terms.side !== "hub", () => socket.close())
  return {
    send(message) {
      const text = utf8(JSON.stringify(message))
      outgoing(async (cipher) => socket.send(new Uint8Array(await crypto.subtle.encrypt(cipher, await key, text))))
    },
    receive(frame) {
      incoming(async (cipher) => {
        const text = await crypto.subtle.decrypt(cipher, await key, frame as BufferSource)
        terms.onText(new TextDecoder().decode(text))
      })
    },
  }
}
