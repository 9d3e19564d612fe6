import { existsSync, readFileSync, realpathSync } from "node:fs"
import path from "node:path"
import type { Generation } from "../contract/plugins.ts"
import { bun } from "./bun.ts"
import { homeOf, upwards } from "./folders.ts"
import { type Env, isProgram, onPath, outputOf, programName } from "./programs.ts"

export interface OpenCode {
  generation: Generation
  version: string
  binary: string
}

export interface Launch {
  binary: string
  env: Env
}

const PLATFORM = `${process.platform === "win32" ? "windows" : process.platform}-${process.arch}`
const PACKAGES = [`@opencode/cli-${PLATFORM}`, `opencode-${PLATFORM}`]
const VERSION_DEADLINE_MS = 20_000

/** The binaries that npm has put in reach of a folder. With install scripts off, the command itself is only a stub. */
function fromNpm(folder: string): string[] {
  return upwards(folder).flatMap((parent) =>
    PACKAGES.map((name) => path.join(parent, "node_modules", name, "bin", programName("opencode"))),
  )
}

/** Possible binaries, the one that the user would start first: PATH, OpenCode's own installer, then the project. */
function candidates(env: Env, directory: string): string[] {
  const commands = ["opencode", "opencode2"].flatMap((name) => onPath(name, env)).map((file) => realpathSync(file))
  const found = [
    ...commands.flatMap((file) => (file.includes("node_modules") ? [...fromNpm(path.dirname(file)), file] : [file])),
    path.join(homeOf(env), ".opencode/bin", programName("opencode")),
    ...fromNpm(directory),
  ]
  return [...new Set(found.filter(isProgram).map((file) => realpathSync(file)))]
}

/** OpenCode 1 takes half a second to say its version, which one from npm has in its package. */
function packagedVersion(binary: string): string | undefined {
  const manifest = path.resolve(binary, "../../package.json")
  const { name, version } = existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")) : {}
  return PACKAGES.includes(name) ? version : undefined
}

async function identify(binary: string, env: Env): Promise<OpenCode | undefined> {
  const options = { env: { ...env, BUN_BE_BUN: undefined }, timeout: VERSION_DEADLINE_MS }
  const said = packagedVersion(binary) ?? (await outputOf(binary, ["--version"], options).catch(() => ""))
  const version = /\d+\.\d+\.\d+\S*/.exec(said)?.[0]
  return version ? { generation: Number.parseInt(version) >= 2 ? "v2" : "v1", version, binary } : undefined
}

/** The installed OpenCodes, at most one of each generation, the one that `opencode` starts first. */
export async function findOpenCodes(env: Env = process.env, directory = process.cwd()): Promise<OpenCode[]> {
  const found = await Promise.all(candidates(env, directory).map((binary) => identify(binary, env)))
  const all = found.filter((item) => item !== undefined)
  return all.filter((item) => item === all.find(({ generation }) => generation === item.generation))
}

/** A program that acts as Bun when given this environment. Whatever it starts must not inherit BUN_BE_BUN. */
export async function findBun(env: Env = process.env, directory = process.cwd()): Promise<Launch | undefined> {
  const asBun = { ...env, BUN_BE_BUN: "1" }
  if (bun) return { binary: process.execPath, env: asBun }
  const [installed] = onPath("bun", env)
  if (installed) return { binary: installed, env }
  for (const binary of candidates(env, directory)) {
    if (packagedVersion(binary)) return { binary, env: asBun }
    const revision = await outputOf(binary, ["--revision"], { env: asBun, timeout: VERSION_DEADLINE_MS }).catch(
      () => "",
    )
    if (/^\d\S*\+\w+$/.test(revision.trim())) return { binary, env: asBun }
  }
  return undefined
}
