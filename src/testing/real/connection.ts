import { once } from "node:events"
import http from "node:http"
import { createInterface } from "node:readline"
import { text } from "node:stream/consumers"
import type { HostEvent } from "../../host/driver.ts"
import type { ServerProcess } from "./process.ts"

/** A server's HTTP API and event stream, for one project. It uses `node:http`, which ignores proxy variables. */
export class Connection {
  readonly #server: ServerProcess
  readonly #headers: Record<string, string>
  readonly #listeners = new Set<(event: HostEvent) => void>()

  constructor(server: ServerProcess, directory: string, password: string) {
    this.#server = server
    this.#headers = {
      authorization: `Basic ${btoa(`opencode:${password}`)}`,
      "x-opencode-directory": encodeURIComponent(directory),
    }
  }

  async #send(method: string, route: string, body?: unknown): Promise<http.IncomingMessage> {
    const headers = { ...this.#headers, ...(body !== undefined && { "content-type": "application/json" }) }
    const request = http.request(this.#server.url + route, { method, headers, agent: false }).end(JSON.stringify(body))
    const [response] = (await Promise.race([once(request, "response"), this.#server.ended])) as [http.IncomingMessage]
    const status = response.statusCode ?? 0
    if (status >= 400) throw new Error(`${method} ${route} answered ${status}: ${await text(response)}`)
    return response
  }

  readonly api = async <Body>(method: string, route: string, body?: unknown): Promise<Body> => {
    const response = await this.#send(method, route, body)
    const answer = await text(response)
    return answer && response.headers["content-type"]?.includes("json") ? JSON.parse(answer) : (answer as Body)
  }

  /** Resolves once the stream is live. */
  async subscribe(route: string, listener: (event: HostEvent) => void): Promise<void> {
    this.#listeners.add(listener)
    await this.during(
      async () => {
        createInterface(await this.#send("GET", route))
          .on("error", () => this.#listeners.clear())
          .on("line", (line) => {
            if (!line.startsWith("data:")) return
            const sent = JSON.parse(line.slice("data:".length)) as HostEvent & { payload?: HostEvent }
            for (const each of this.#listeners) each(sent.payload ?? sent)
          })
      },
      (event) => event.type === "server.connected",
    )
  }

  /** Runs `start`, then waits for the event that ends its work, unless `start` says that there is none. */
  async during(start: () => Promise<unknown>, ends: (event: HostEvent) => boolean): Promise<void> {
    let listener!: (event: HostEvent) => void
    const ended = new Promise<void>((resolve) => (listener = (event) => ends(event) && resolve()))
    this.#listeners.add(listener)
    try {
      if ((await start()) !== false) await Promise.race([ended, this.#server.ended])
    } finally {
      this.#listeners.delete(listener)
    }
  }
}
