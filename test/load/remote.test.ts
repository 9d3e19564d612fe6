import { once } from "node:events"
import http from "node:http"
import type { AddressInfo } from "node:net"
import { expect, onTestFinished, test } from "vitest"
import { computer } from "../support/computer.ts"
import { hostForTest, MARK, type TestHost } from "../support/hosts.ts"

const COPY = "~/.local/share/plugspan/remote-policies.json"
const policy = (effect: string, name: string) => ({ action: "plugin.use", resource: `*/${name}.js`, effect })
const plugins = (...names: string[]) =>
  Object.fromEntries(
    names.map((name) => [
      `.opencode/plugins/${name}.js`,
      `${MARK}export const P = async () => (mark("${name}"), { dispose: () => mark("${name} stopped") })`,
    ]),
  )

/** Answers the routes that `answers` holds, if the request has the token. */
async function company(answers: Record<string, object | number>) {
  const server = http.createServer(({ url = "", headers }, response) => {
    const signedIn = url.startsWith("/.well-known") || headers.authorization === "Bearer token"
    const answer = signedIn ? (answers[url + (headers["x-org-id"] ?? "")] ?? 404) : 401
    if (typeof answer === "number") response.writeHead(answer).end()
    else response.setHeader("content-type", "application/json").end(JSON.stringify(answer))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

const signIn = (host: TestHost, integrationID: string, metadata?: object) =>
  host.api("POST", "/api/credential", { integrationID, value: { type: "key", key: "token", metadata } })

async function restartWith(host: TestHost, files: Record<string, string>) {
  await host.api("DELETE", "/api/debug/location")
  host.write(files)
}

test("the policies of an organisation and of a .well-known address bind bridged plugins", async () => {
  const answers: Record<string, object | number> = {
    "/api/v2/configacme": { policies: [policy("deny", "by-org"), policy("allow", "org-wins")] },
    "/rest": { config: { policies: [policy("deny", "by-rest"), policy("deny", "org-wins")], username: "not copied" } },
  }
  const url = await company(answers)
  const manifest = {
    auth: { command: ["true"], env: "TOKEN" },
    config: { policies: [policy("deny", "by-address"), policy("deny", "native")], plugins: ["-switched"] },
    remote_config: { url: `${url}/rest`, headers: { authorization: "Bearer {env:TOKEN}" } },
  }
  answers["/.well-known/opencode"] = manifest
  const files = plugins("by-org", "by-address", "by-rest", "switched", "later", "org-wins")
  const host = await hostForTest({ as: "v2", real: true, config: { policies: [policy("allow", "*")] } })
  await host.api("POST", "/api/experimental/integration/wellknown", { url })
  await signIn(host, url)
  await signIn(host, "opencode", { server: url, orgID: "acme" })
  await restartWith(host, {
    ...files,
    ".opencode/plugins/native.js": `${MARK}mark("native"); export default { id: "native", setup() {} }`,
  })
  await host.turn()
  expect(host.marks()).toEqual(["later", "org-wins"])
  expect(host.read(COPY)).not.toMatch(/not copied|token/)

  // A new denial stops a running plugin, and the Console's outage lifts none.
  answers["/api/v2/configacme"] = 503
  manifest.config.policies.push(policy("deny", "later"))
  await host.api("POST", "/api/experimental/integration/wellknown", { url })
  await host.until(() => host.marks().includes("later stopped"))
  await host.turn()
  expect(host.marks()).toEqual(["later", "org-wins", "later stopped"])
  expect(host.toasts).toEqual([])

  const { out } = await computer({ ...files, [COPY]: host.read(COPY) }).plugspan("list", "--as", "v2")
  expect(out).toContain(`a policy in ${url}/api/v2/config denies it`)
})

test("a Console that has never answered is named, and plugins start as OpenCode 2's own do", async () => {
  const url = await company({ "/api/v2/config": 503 })
  const host = await hostForTest({ as: "v2", real: true })
  await signIn(host, "opencode", { server: url })
  await restartWith(host, plugins("runs"))
  await host.turn()
  expect(host.marks()).toEqual(["runs"])
  await host.until(() => host.logs.some(({ message }) => /policies .* answered 503/.test(message)))
})
