import { statSync } from "node:fs"
import { expect, test } from "vitest"
import { v1Plugin } from "../support/hosts.ts"
import { onBoth } from "./compare.ts"

const AUTH_FILE = "~/.local/share/opencode/auth.json"

// A prompt "provider/model words" goes to that model.
const ROUTER = v1Plugin(`
  config: async ({ provider }) => {
    const { baseURL } = provider.scripted.options
    for (const id of ["stored", "fresh", "keyed", "plain"]) provider[id] = { options: { baseURL }, models: { m: {} } }
    provider.wrapped = { options: { baseURL, fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, "x-wrapped": "yes" } }) }, models: { m: {} } }
  },
  "chat.message": async (_, { message, parts }) => {
    const [, providerID, modelID] = /^(\\w+)\\/(\\S+)/.exec(parts[0].text) ?? []
    if (providerID) message.model = { providerID, modelID }
  },
  "chat.params": async (_, { options }) => { options.from_params = true },
  "experimental.provider.small_model": async ({ provider }, output) => { output.model = provider.models.tiny },
  tool: {
    save: tool({ description: "Saves", args: {}, execute: async () => JSON.stringify((await ctx.client.auth.set({ path: { id: "plain" }, body: { type: "api", key: "set-by-plugin" } })).data) }),
    login: tool({ description: "Signs in", args: {}, async execute() {
      const call = { path: { id: "fresh" }, body: { method: 1 } }
      return JSON.stringify([(await ctx.client.provider.oauth.authorize(call)).data, (await ctx.client.provider.oauth.callback(call)).data])
    } }),
    methods: tool({ description: "Lists", args: {}, execute: async () => (await ctx.client.provider.auth()).data.fresh.map(({ label }) => label).join() }),
  }`)

const tokens = (provider: string, methods = "") =>
  v1Plugin(`auth: {
  provider: "${provider}",
  methods: [${methods}],
  async loader(getAuth, provider) {
    mark(["loader", provider.id, Object.keys(provider.models)])
    return { apiKey: "placeholder", headers: { "x-loader": "yes" }, async fetch(url, init) {
      let auth = await getAuth()
      if (auth.expires < Date.now()) {
        auth = { ...auth, access: "renewed-with-" + auth.refresh, refresh: "next", expires: Date.now() + 1e9 }
        await ctx.client.auth.set({ path: { id: provider.id }, body: auth })
        mark(["refreshed", provider.id])
      }
      const body = JSON.parse(init.body)
      const prompt = JSON.stringify(body.messages.at(-1))
      const aborted = new Promise((resolve) => init.signal.addEventListener("abort", resolve)).then(() => prompt.includes("WAIT") && mark("aborted"))
      if (prompt.includes("THROW")) throw new Error("no-route-to-mock")
      if (prompt.includes("WAIT-FOR-HEADERS")) return (mark("waiting"), aborted.then(() => Promise.reject(init.signal.reason)))
      if (prompt.includes("WAIT-IN-BODY")) return new Response(new ReadableStream({ start(stream) {
        stream.enqueue(new TextEncoder().encode('data: {"choices":[{"index":0,"delta":{"content":"first-chunk"}}]}\\n\\n'))
        aborted.then(() => stream.error(init.signal.reason))
      } }), { headers: { "content-type": "text/event-stream" } })
      const headers = new Headers(init.headers)
      headers.set("x-given", [typeof url, init.method, headers.get("authorization"), auth.accountId].join())
      headers.set("authorization", "Bearer " + auth.access)
      return fetch(url, { ...init, headers, body: JSON.stringify({ ...body, added_by_fetch: "é" }) })
    } }
  } }`)

const SIGN_IN = `{
  type: "oauth", label: "By code",
  prompts: [
    { type: "select", key: "kind", message: "Kind", options: [{ label: "Work", value: "work" }, { label: "Home", value: "home" }] },
    { type: "text", key: "site", message: "Site", when: { key: "kind", op: "eq", value: "work" }, validate: (site) => site.includes(".") ? undefined : "needs a dot" },
  ],
  authorize: async (inputs) => ({ url: "https://" + inputs.site, instructions: "Paste the code", method: "code",
    callback: async (code) => code === "good" ? { type: "success", access: "old", refresh: "from-code", expires: 1, accountId: inputs.kind } : { type: "failed" } }),
}, {
  type: "oauth", label: "By browser",
  authorize: async () => ({ url: "https://example.test", instructions: "Wait", method: "auto",
    callback: async () => ({ type: "success", access: "from-browser", refresh: "r", expires: Date.now() + 1e9 }) }),
}`

const KEYED = v1Plugin(`auth: {
  provider: "keyed",
  methods: [
    { type: "api", label: "Paste", prompts: [{ type: "text", key: "region", message: "Region" }] },
    { type: "api", label: "Mint", prompts: [{ type: "text", key: "user", message: "User" }], authorize: async ({ user }) => ({ type: "success", key: "minted-" + user }) },
  ],
  loader: async (getAuth) => (({ key, metadata }) => ({ apiKey: "exchanged-" + key, headers: { "x-metadata": JSON.stringify(metadata) } }))(await getAuth()),
}`)

const MODELS = v1Plugin(
  `provider: { id: "deepseek", async models(provider, { auth }) {
  const [known] = Object.values(provider.models)
  mark(["models", provider.id, known.api.npm, auth])
  const url = JSON.parse(readFileSync(process.env.HOME + "/.config/opencode/opencode.json", "utf8")).provider.scripted.options.baseURL
  const model = (id) => ({ ...known, name: id, status: "active", family: id, variants: {}, api: { ...known.api, id: id + "-on-the-wire", url } })
  return { large: model("large"), tiny: model("tiny") }
} }, auth: { provider: "deepseek", methods: [] }`,
  `import { readFileSync } from "node:fs"`,
)

const { same, v1, v2 } = onBoth({
  files: {
    ".opencode/plugins/router.ts": ROUTER,
    ".opencode/plugins/stored.ts": tokens("stored"),
    ".opencode/plugins/fresh.ts": tokens("fresh", SIGN_IN),
    ".opencode/plugins/keyed.ts": KEYED,
    ".opencode/plugins/models.ts": MODELS,
    [AUTH_FILE]: {
      stored: { type: "oauth", access: "expired", refresh: "first", expires: 1, accountId: "acct" },
      deepseek: { type: "api", key: "stored-key" },
    },
  },
})

const marked = (host, ...start: unknown[]) =>
  host.marks().filter((mark) => start.every((value, at) => mark[at] === value))

/** OpenCode 1 calls loaders only when a project starts. */
async function restart(host) {
  const before = host.events.length
  await host.api("POST", "/instance/dispose")
  await host.until(() => host.events.slice(before).some(({ type }) => type === "server.instance.disposed"))
}

/** Signs in through the host's own API. */
async function signIn(host, provider: string, label: string, inputs: object, code?: string) {
  if (host.as === "v1") {
    const method = (await host.api("GET", "/provider/auth"))[provider].findIndex((each) => each.label === label)
    const { url } = await host.api("POST", `/provider/${provider}/oauth/authorize`, { method, inputs })
    await host.api("POST", `/provider/${provider}/oauth/callback`, { method, code })
    await restart(host)
    return url
  }
  const { methods } = (await host.api("GET", `/api/integration/${provider}`)).data
  const route = `/api/integration/${provider}/connect/oauth`
  const { data } = await host.api("POST", route, {
    methodID: methods.find((each) => each.label === label).id,
    answer: inputs,
  })
  if (code) await host.api("POST", `${route}/${data.attemptID}/complete`, { code })
  await host.until(async () => (await host.api("GET", `${route}/${data.attemptID}`)).data.status === "complete")
  return data.url
}

test("`auth` runs its loader's fetch on a credential that OpenCode 1 stored, and `auth.set` keeps the refreshed one", async () => {
  const seen = await same(async (host) => {
    await host.turn("stored/m")
    const { request, text } = await host.turn("stored/m", ["streamed back"])
    const { stored, deepseek } = JSON.parse(host.read(AUTH_FILE))
    const mode = statSync(AUTH_FILE.replace("~", host.home)).mode & 0o777
    const { authorization, "x-given": given, "x-loader": loader } = request.headers
    const wire = [authorization, given, loader, request.body.added_by_fetch, request.body.from_params]
    return [text, wire, marked(host, "loader"), marked(host, "refreshed").length, [stored.refresh, deepseek.key, mode]]
  })
  expect(seen).toEqual([
    "streamed back",
    ["Bearer renewed-with-first", "string,POST,Bearer placeholder,acct", "yes", "é", true],
    [["loader", "stored", ["m"]]],
    1,
    ["next", "stored-key", 0o600],
  ])
})

test.each([
  ["before the response begins", "WAIT-FOR-HEADERS", (host, marks) => marks().includes("waiting")],
  [
    "while it streams",
    "WAIT-IN-BODY",
    (host) => host.events.some((event) => JSON.stringify(event).includes("first-chunk")),
  ],
])("stopping a turn %s aborts the loader's fetch", async (_, word, underWay) => {
  const aborts = await same(async (host, marks) => {
    const { session } = await host.turn()
    const turn = host.turn(`stored/m ${word}`, [], { session })
    await host.until(() => underWay(host, marks))
    await host.api("POST", host.as === "v1" ? `/session/${session}/abort` : `/api/session/${session}/interrupt`)
    await turn
    return host.until(() => marks().filter((mark) => mark === "aborted").length)
  })
  expect(aborts).toBe(1)
})

test("an error of the loader's fetch fails the turn with its message", async () => {
  expect(await same(async (host) => (await host.turn("stored/m THROW")).error?.includes("no-route-to-mock"))).toBe(true)
})

test("a `fetch` that the `config` hook gives a provider is used", async () => {
  expect(await same(async (host) => (await host.turn("wrapped/m")).request.headers["x-wrapped"])).toBe("yes")
})

test("`provider` replaces a provider's models, and `experimental.provider.small_model` picks one for titles", async () => {
  const seen = await same(async (host) => {
    const { request } = await host.turn("deepseek/large")
    const { session } = await host.turn("deepseek/large", [], { title: false })
    const title = await host.until(() =>
      host.requests.find((each) => each.kind === "title" && each.session === session),
    )
    return [marked(host, "models")[0], request.body.model, request.headers.authorization, title.body.model]
  })
  expect(seen).toEqual([
    ["models", "deepseek", "@ai-sdk/openai-compatible", { type: "api", key: "stored-key" }],
    "large-on-the-wire",
    "Bearer stored-key",
    "tiny-on-the-wire",
  ])
})

test("`auth` signs in with prompts and a code, and `provider.auth` lists its methods", async () => {
  const seen = await same(async (host) => {
    const fails = (inputs: object, code: string) =>
      signIn(host, "fresh", "By code", inputs, code).then(
        () => false,
        () => true,
      )
    const refused = [await fails({ kind: "work", site: "nodot" }, "good"), await fails({ kind: "home" }, "bad")]
    const url = await signIn(host, "fresh", "By code", { kind: "work", site: "a.test" }, "good")
    await host.turn("fresh/m")
    const { headers } = (await host.turn("fresh/m")).request
    return [
      refused,
      url,
      headers.authorization,
      headers["x-given"],
      marked(host, "refreshed", "fresh").length,
      (await host.call("methods")).output,
    ]
  })
  expect(seen).toEqual([
    [true, true],
    "https://a.test",
    "Bearer renewed-with-from-code",
    "string,POST,Bearer placeholder,work",
    1,
    "By code,By browser",
  ])
})

test("on OpenCode 2 each account keeps its own refreshed tokens", async () => {
  const sent = async () => (await v2.turn("fresh/m")).request.headers.authorization
  const [first] = (await v2.api("GET", "/api/integration/fresh")).data.connections
  await signIn(v2, "fresh", "By browser", {})
  expect(await sent()).toBe("Bearer from-browser")
  await v2.api("POST", `/api/credential/${first.id}/activate`)
  expect(await sent()).toBe("Bearer renewed-with-from-code")
  expect(marked(v2, "refreshed", "fresh")).toHaveLength(1)
})

test("`auth` signs in with a key, typed or made by `authorize`", async () => {
  const sent = async (host) =>
    (({ headers }) => [headers.authorization, headers["x-metadata"]])((await host.turn("keyed/m")).request)
  await v1.api("PUT", "/auth/keyed", { type: "api", key: "typed", metadata: { region: "eu" } })
  await restart(v1)
  await v2.api("POST", "/api/integration/keyed/connect/key", { key: "typed", answer: { region: "eu" } })
  expect(await same(sent)).toEqual(["Bearer exchanged-typed", '{"region":"eu"}'])
  await signIn(v2, "keyed", "Mint", { user: "ann" })
  expect(await sent(v2)).toEqual(["Bearer exchanged-minted-ann", '{"user":"ann"}'])
})

test("`auth.set` gives OpenCode 2 the key of a provider that has no auth hook, once", async () => {
  for (const _ of [1, 2]) expect((await v2.call("save")).output).toBe("true")
  expect((await v2.turn("plain/m")).request.headers.authorization).toBe("Bearer set-by-plugin")
  expect((await v2.api("GET", "/api/integration/plain")).data.connections).toHaveLength(1)
})

test("`provider.oauth.authorize` and `provider.oauth.callback` sign in from a plugin", async () => {
  const seen = await same(async (host) => {
    const { output } = await host.call("login")
    return [JSON.parse(output), (await host.turn("fresh/m")).request.headers.authorization]
  })
  expect(seen).toEqual([
    [{ url: "https://example.test", method: "auto", instructions: "Wait" }, true],
    "Bearer from-browser",
  ])
})
