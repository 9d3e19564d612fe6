import { once } from "node:events"
import { existsSync, readdirSync, statSync } from "node:fs"
import { type AddressInfo, createServer } from "node:net"
import { pathToFileURL } from "node:url"
import { expect, onTestFinished, test } from "vitest"
import { isListening } from "../../src/plugins/pets/hub/launch.ts"
import { until } from "../../src/testing/until.ts"
import { computer } from "../support/computer.ts"
import { client } from "./stage.ts"

const CONFIG = "~/.config/opencode/opencode.jsonc"
const FOLDER = "~/.local/share/plugspan/pets"
const config = (options: string) => `\uFEFF{\r\n  // mine\r\n  "plugin": [["plugspan", ${options}]]\r\n}\r\n`

test("it switches the pets on, pairs, keeps and resets the token, and switches them off", async () => {
  const { plugspan, read, at } = computer({ [CONFIG]: config('{ "pets": false }') })
  const pairing = () => JSON.parse(read(`${FOLDER}/pairing.json`))
  const { code, out } = await plugspan("pets", "--port", "0")
  const first = pairing()
  expect([code, read(CONFIG)]).toEqual([0, config('{ "pets": true }')])
  expect(out).toContain(pathToFileURL(at(`${FOLDER}/page.html`)).href)
  expect(out).toContain(`"Load unpacked" and pick ${at(`${FOLDER}/extension`)}`)
  expect(out).not.toContain(first.token)
  const files = (readdirSync(at(FOLDER), { recursive: true }) as string[]).filter((name) => name.includes("."))
  expect(new Set(["", ...files].map((name) => statSync(at(`${FOLDER}/${name}`)).mode & 0o077))).toEqual(new Set([0]))
  const viewer = await client(first, "viewer")

  await plugspan("pets")
  expect(pairing()).toEqual(first)

  expect((await plugspan("pets", "--reset")).code).toBe(0)
  await viewer.closed
  await expect(client(first, "viewer")).rejects.toThrow("did not welcome")
  await client(pairing(), "viewer")

  await plugspan("pets", "--off")
  expect([read(CONFIG), readdirSync(at(FOLDER))]).toEqual([config('{ "pets": false }'), []])
  await until(async () => !(await isListening(first.port)))
})

test("it says when a project's own options leave the pets off", async () => {
  const { plugspan, read } = computer({ "opencode.json": { plugin: [["plugspan", { guard: true }]] } })
  expect((await plugspan("pets", "--port", "0")).out).toContain('run "plugspan enable pets --project"')
  expect(read("~/.config/opencode/opencode.json")).toContain('"pets": true')
})

test("a port that is taken or wrong, or a broken config, changes nothing", async () => {
  const other = createServer().listen(0, "127.0.0.1")
  await once(other, "listening")
  onTestFinished(() => void other.close())
  const { port } = other.address() as AddressInfo
  const { plugspan, read, write, at } = computer({ [CONFIG]: config("{}") })
  expect(await plugspan("pets", "--port", `${port}`)).toMatchObject({
    code: 2,
    err: expect.stringContaining("is not free"),
  })
  expect(await plugspan("pets", "--port", "70000")).toMatchObject({
    code: 2,
    err: expect.stringContaining("0 to 65535"),
  })
  expect(read(CONFIG)).toBe(config("{}"))
  write({ [CONFIG]: "{ broken" })
  expect(await plugspan("pets", "--port", "0")).toMatchObject({
    code: 2,
    err: expect.stringContaining("opencode.jsonc"),
  })
  expect(existsSync(at(FOLDER))).toBe(false)
})
