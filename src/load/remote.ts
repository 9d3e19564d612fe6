// OpenCode 2 shows a plugin neither its config nor its policies, so the remote ones are gathered here.
import { existsSync } from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import { isDeepStrictEqual } from "node:util"
import { isRecord } from "../contract/record.ts"
import { causeOf, type Reporter } from "../contract/reporter.ts"
import type * as V2 from "../contract/v2.ts"
import { writeAtomically } from "../platform/atomic-write.ts"
import type { Json } from "./documents.ts"
import { isOn, opencodeFolder } from "./places.ts"
import { COPY_VERSION, copyFile, readCopy, type RemoteConfig } from "./remote-copy.ts"
import { isSwitch } from "./sources.ts"

const CONSOLE = "https://opencode.ai/console"
const OLD_CONSOLE = /^https:\/\/console\.opencode\.ai(?=\/|$)/
const FETCH_DEADLINE_MS = 15_000
const MAIN_CHANNELS = ["latest", "dev", "beta", "next", "prod"]

interface Sqlite {
  Database: new (
    file: string,
    options: { readonly: true },
  ) => { query(sql: string): { all(): { key: string; value: string }[] }; close(): void }
}

/** The rest of a config may hold keys, so it is not copied. */
function rulesOf({ policies, experimental, plugin, plugins }: Json): Json {
  const lists = (...values: unknown[]): unknown[] => values.filter(Array.isArray).flat()
  return {
    policies: lists(isRecord(experimental) && experimental.policies, policies),
    plugins: lists(plugin, plugins).filter(
      (target) => typeof target === "string" && isSwitch({ kind: "package", target, origin: "" }),
    ),
  }
}

function databaseFile(channel: string): string {
  const { OPENCODE_DB, OPENCODE_DISABLE_CHANNEL_DB } = process.env
  const isMain = MAIN_CHANNELS.includes(channel) || isOn(OPENCODE_DISABLE_CHANNEL_DB)
  const name = isMain ? "opencode.db" : `opencode-${channel.replace(/[^\w.-]/g, "-")}.db`
  return path.resolve(opencodeFolder("data"), OPENCODE_DB ?? name)
}

/** OpenCode 2 stores what it gets from each `.well-known` address before it starts any plugin. */
function wellKnownConfigs({ app }: V2.Context): RemoteConfig[] {
  const file = databaseFile(app.channel)
  if (!existsSync(file)) return []
  const { Database } = createRequire(import.meta.url)("bun:sqlite") as Sqlite
  const database = new Database(file, { readonly: true })
  try {
    const rows = database.query("SELECT key, value FROM kv WHERE key GLOB 'wellknown:*'").all()
    const stored = <Item>(name: string): Item[] =>
      JSON.parse(rows.find(({ key }) => key === `wellknown:${name}`)?.value ?? "[]")
    return stored<string>("sources").flatMap((origin) =>
      stored<Json>(`config:${origin}`).map((config) => ({
        url: `${origin}/.well-known/opencode`,
        config: rulesOf(config),
      })),
    )
  } finally {
    database.close()
  }
}

/** OpenCode 2 keeps the organisation's config only in memory, so it is fetched again with the same sign-in. */
async function organisationConfig(
  { integration }: V2.Context,
  last: RemoteConfig | undefined,
): Promise<RemoteConfig[]> {
  const connection = await integration.connection.active("opencode")
  if (!connection) return []
  const account = connection.type === "credential" ? connection.id : connection.name
  try {
    const credential = await integration.connection.resolve(connection)
    if (credential?.type !== "oauth" && credential?.type !== "key") return []
    const { server = CONSOLE, orgID } = (credential.metadata ?? {}) as { server?: string; orgID?: string }
    const url = `${server.replace(OLD_CONSOLE, CONSOLE)}/api/v2/config`
    const authorization = `Bearer ${credential.type === "oauth" ? credential.access : credential.key}`
    const response = await fetch(url, {
      headers: { authorization, ...(orgID && { "x-org-id": orgID }) },
      signal: AbortSignal.timeout(FETCH_DEADLINE_MS),
    })
    if (!response.ok && response.status !== 404) throw new Error(`${url} answered ${response.status}`)
    const { policies } = response.ok ? ((await response.json()) as Json) : ({} as Json)
    return [{ url, account, config: rulesOf({ policies }) }]
  } catch (error) {
    if (last?.account === account) return [last]
    throw error
  }
}

function lastCopy(): RemoteConfig[] | undefined {
  try {
    return readCopy(process.env)
  } catch {
    return undefined
  }
}

async function copyRemotePolicies(ctx: V2.Context, reporter: Reporter): Promise<void> {
  const last = lastCopy()
  const configs: RemoteConfig[] = []
  const report = (subject: string, error: unknown): void =>
    reporter.problem({ subject, cause: `its policies for bridged plugins could not be read: ${causeOf(error)}` })
  try {
    configs.push(...(await organisationConfig(ctx, last?.[0])))
  } catch (error) {
    report("The organisation's config", error)
  }
  try {
    configs.push(...wellKnownConfigs(ctx))
  } catch (error) {
    report("The .well-known config", error)
    configs.push(...(last ?? []).filter(({ account }) => !account))
  }
  if (isDeepStrictEqual(configs, last)) return
  writeAtomically(copyFile(process.env), JSON.stringify({ version: COPY_VERSION, configs }), 0o600)
}

/** Copies the remote policies now, and again whenever OpenCode 2's config changes, until `signal` aborts. */
export function followRemotePolicies(ctx: V2.Context, reporter: Reporter, signal: AbortSignal): Promise<void> {
  const updates = ctx.event.subscribe({ types: ["config.updated"], signal })
  const first = copyRemotePolicies(ctx, reporter)
  void (async () => {
    for await (const _ of updates) await first.catch(() => {}).then(() => copyRemotePolicies(ctx, reporter))
  })().catch((error) => signal.aborted || reporter.problem({ subject: copyFile(process.env), cause: causeOf(error) }))
  return first
}
