import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import fc from "fast-check"
import { expect, onTestFinished, test } from "vitest"
import { isSecretFile, maskCredentials } from "../../src/plugins/secrets/index.ts"
import { Matcher } from "../../src/plugins/secrets/matcher.ts"
import { Secrets } from "../../src/plugins/secrets/secrets.ts"

const VALUE = "q8Zr-41xk-Pw77-made-up"

function project(files) {
  const home = mkdtempSync(path.join(tmpdir(), "secrets é "))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const write = (name, text) => {
    const file = path.join(home, "app", name)
    mkdirSync(path.dirname(file), { recursive: true })
    writeFileSync(file, text)
  }
  for (const [name, text] of Object.entries({ "README.md": "", ...files })) write(name, text)
  return { secrets: new Secrets(path.join(home, "app"), home), write }
}

test.each([
  [".env", `TOKEN=${VALUE}`],
  [".env", `\uFEFFTOKEN=${VALUE}\r\nPORT=1\r\n`],
  [".env", `export ANYTHING="${VALUE}" # note`],
  [".env", `# OLD_TOKEN=${VALUE}`],
  [".env", `PASSWORD_DB=${VALUE}`],
  [".env.local", `DATABASE_URL=postgres://app:${VALUE}@db/app`],
  ["services/api/prod.env", `TOKEN='${VALUE}'`],
  [".npmrc", `//registry.example.com/:_authToken=${VALUE}`],
  [".git/config", `[remote "origin"]\n\turl = https://me:${VALUE}@example.com/a.git`],
  ["credentials.json", `{"id":"a","client":{"client_secret":"${VALUE}"}}`],
  ["secrets.json", `{"port":1,"nested": {"token":"${VALUE}"}}`],
  ["config/master.key", `${VALUE}\n`],
  ["../.aws/credentials", `[default]\naws_secret_access_key = ${VALUE}`],
  ["../.netrc", `machine example.com login me password ${VALUE}`],
  ["../.pgpass", `db:5432:app:me:${VALUE}`],
  ["../.git-credentials", `https://me:${VALUE}@example.com`],
  ["../.config/gh/hosts.yml", `example.com:\n  oauth_token: ${VALUE}`],
  ["../.zshrc", `export SOME_API_KEY=${VALUE}`],
  ["../.ssh/work", `-----BEGIN OPENSSH PRIVATE KEY-----\n${VALUE}\n-----END OPENSSH PRIVATE KEY-----\n`],
])("hides the value in %s: %j", (name, text) => {
  expect(project({ [name]: text }).secrets.redact(`a ${VALUE} b`)).toMatch(/^a \[redacted:[\w.-]+\] b$/)
})

test("leaves settings alone, and hides a weak password only after its name", () => {
  const settings = "NODE_ENV=development\nPORT=3000\nAPI_URL=http://localhost:3000/api\nAPP_NAME=my-shop-frontend\n"
  const { secrets } = project({ ".env": `${settings}DB_PASSWORD=postgres\nDB=postgres://me:postgres@db/app` })
  expect(secrets.redact(`${settings}image: postgres`)).toBe(`${settings}image: postgres`)
  expect(secrets.redact("DB_PASSWORD=postgres")).toBe("DB_PASSWORD=[redacted:DB_PASSWORD]")
  expect(secrets.redact("postgres://me:postgres@db/app")).toBe("postgres://me:[redacted:password]@db/app")
})

test("hides a word that is a password, but not the words and paths that a project is made of", () => {
  const plain = "myshop in /srv/my-shop/uploads by acme-corporation, sorted by created"
  const text =
    "DB_NAME=myshop\nDB_PASSWORD=myshop\nUPLOADS=/srv/my-shop/uploads\nOWNER=acme-corporation\nSORT_KEY=created\nSMTP_PASS=sunshine"
  const { secrets } = project({ ".env": text })
  expect(secrets.redact(`${plain} sunshine`)).toBe(`${plain} [redacted:SMTP_PASS]`)
  expect(secrets.redact("DB_PASSWORD=myshop OWNER=acme-corporation")).toBe(
    "DB_PASSWORD=[redacted:DB_PASSWORD] OWNER=[redacted:OWNER]",
  )
})

test("hides a random value under any name in a file of credentials", () => {
  const { secrets } = project({
    "../.local/share/opencode/auth.json": '{"a":{"type":"oauth","refresh":"r7Kq02LmZx91PaVb44TcYd"}}',
  })
  expect(secrets.redact("oauth r7Kq02LmZx91PaVb44TcYd")).toBe("oauth [redacted:refresh]")
})

test("hides a URL that carries a key", () => {
  const urls = ["https://hooks.example.com/T1/b2", "https://example.com/feed?api_key=b2", "https://b2@example.com/1"]
  const { secrets } = project({ ".env": urls.map((url, index) => `URL_${index}=${url}`).join("\n") })
  expect(secrets.redact(urls)).toEqual(["[redacted:URL_0]", "[redacted:URL_1]", "[redacted:URL_2]"])
})

test("hides encoded values", () => {
  const value = 'p@ss"word/with+signs'
  const { secrets } = project({ ".env": `KEY='${value}'` })
  const inBase64 = ["", "a", "ab"].map((before) => btoa(before + value))
  for (const text of [
    JSON.stringify(value),
    encodeURIComponent(value),
    Buffer.from(value).toString("hex"),
    ...inBase64,
  ])
    expect(secrets.redact(text)).toContain("[redacted:KEY]")
})

test("hides a random part of a value, as a cut or wrapped line shows it", () => {
  const [prefix, random] = ["sk-made-up-api03-", "Zx81Qm4Rt7Lp02Vb9Nc5Hs3Kd6Wf8Yg1"]
  const { secrets } = project({ ".env": `KEY=${prefix}${random}` })
  for (let start = 0; start + 12 <= random.length; start++)
    expect(secrets.redact(`(${random.slice(start, start + 12)})`)).toBe("([redacted:KEY])")
  expect(secrets.redact(btoa(prefix + random).replace(/.{40}/, "$&\n"))).toMatch(/^\[redacted:KEY\]\n\[redacted:KEY\]/)
  expect(secrets.redact(`startsWith("${prefix}")`)).toBe(`startsWith("${prefix}")`)
})

test("follows changes, and remembers old values", () => {
  const { secrets, write } = project({ ".env": `A_KEY=${VALUE}` })
  expect(secrets.redact("second-9-value")).toBe("second-9-value")
  write(".env", "B_KEY=second-9-value")
  write(".env.local", "C_KEY=third-9-value")
  expect(secrets.redact(`${VALUE} second-9-value third-9-value`)).toBe(
    "[redacted:A_KEY] [redacted:B_KEY] [redacted:C_KEY]",
  )
})

test("learns a file that a search names", () => {
  const { secrets } = project({ "../other/.env": `KEY=${VALUE}` })
  expect(secrets.redact(`../other/.env:1:KEY=${VALUE}`)).toBe("../other/.env:1:KEY=[redacted:KEY]")
})

test("copies only what holds a secret", () => {
  const { secrets } = project({ ".env": `KEY=${VALUE}` })
  const result = { content: [{ text: VALUE }], metadata: { exit: 0 } }
  const redacted = secrets.redact(result)
  expect(redacted).toEqual({ content: [{ text: "[redacted:KEY]" }], metadata: { exit: 0 } })
  expect(redacted.metadata).toBe(result.metadata)
  expect(result.content[0].text).toBe(VALUE)
})

test("no needle survives, and text without one is unchanged", () => {
  const text = (minLength, maxLength) => fc.string({ unit: fc.constantFrom("a", "b", "é"), minLength, maxLength })
  const property = fc.property(fc.array(text(6, 9)), text(0, 200), (needles, haystack) => {
    const matcher = new Matcher()
    for (const needle of needles) matcher.add({ text: needle, keep: 0, marker: "#" })
    const result = matcher.replace(haystack)
    expect(needles.filter((needle) => result.includes(needle))).toEqual([])
    expect(result === haystack).toBe(!needles.some((needle) => haystack.includes(needle)))
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test("tells secret files from their look-alikes", () => {
  const secret =
    ".env .ENV .env.production.local api.env .ssh/deploy id_rsa tls.key private.pem .kube/config secrets.yaml"
  const harmless =
    ".env.example .env.local.sample env.ts .env.d.ts .ssh/config id_rsa.pub fullchain.pem .npmrc .aws/config secrets.ts test/fixtures/tls.key"
  expect(secret.split(" ").filter((name) => !isSecretFile(`/srv/app/${name}`))).toEqual([])
  expect(harmless.split(" ").filter((name) => isSecretFile(`/srv/app/${name}`))).toEqual([])
})

test.each([
  [`curl -H "Authorization: Bearer abc123def456" x`, `curl -H "Authorization: Bearer [redacted]" x`],
  ["curl -u me:hunter22 x", "curl -u me:[redacted] x"],
  ["psql postgres://me:hunter22@db/app", "psql postgres://me:[redacted]@db/app"],
  ["API_TOKEN=hunter22 npm start", "API_TOKEN=[redacted] npm start"],
  ["login --password 'two words'", "login --password [redacted]"],
  ["mysql -u root -phunter22 app", "mysql -u root -p[redacted] app"],
  [`echo ghp_${"a1".repeat(18)}`, "echo [redacted]"],
  ["git commit -m 'Fix the token parser' --author=me", "git commit -m 'Fix the token parser' --author=me"],
])("masks credentials by shape: %s", (text, masked) => expect(maskCredentials(text)).toBe(masked))
