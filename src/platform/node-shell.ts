import { spawn } from "node:child_process"
import { existsSync } from "node:fs"
import { quoted } from "../contract/quoted.ts"
import type * as V1 from "../contract/v1.ts"

type Shell = V1.Input["$"]
type Output = Awaited<ReturnType<Shell>>

interface Settings {
  cwd?: string
  env?: Record<string, string | undefined>
  throws: boolean
  quiet?: boolean
}

const escape = (text: string): string => (/^[\w@%+:,./-]+$/.test(text) ? text : quoted(text))

/** Values reach the shell as variables, so they stay text wherever they stand in the script. */
function toScript(strings: TemplateStringsArray, values: unknown[]): { script: string; args: string[] } {
  const args: string[] = []
  let script = ""
  // What is open at the end of the script so far: quotes, and the parentheses of $(…).
  const open: string[] = []
  const append = (text: string): void => {
    script += text
    for (const [token] of text.matchAll(/\\.|\$\(|['"()]/gs)) {
      const top = open.at(-1)
      if (top === "'") {
        if (token.endsWith("'")) open.pop()
      } else if (token === top) open.pop()
      else if (token === "$(" || (token === "(" && top !== '"')) open.push(")")
      else if (top !== '"' && (token === "'" || token === '"')) open.push(token)
    }
  }
  const insert = (value: unknown): void => {
    if (Array.isArray(value)) return value.forEach((item, index) => (index && append(" "), insert(item)))
    if (typeof value === "object" && value !== null && "raw" in value) return append(String(value.raw))
    if (ArrayBuffer.isView(value) || [Blob, Response, ReadableStream].some((kind) => value instanceof kind))
      throw new Error("on Node, $ cannot redirect to or from a JavaScript object: that needs Bun")
    const variable = `\${_arg[${args.push(String(value)) - 1}]}`
    const top = open.at(-1)
    script += top === '"' ? variable : top === "'" ? `'"${variable}"'` : `"${variable}"`
  }
  strings.raw.forEach((text, index) => {
    append(text)
    if (index < values.length) insert(values[index])
  })
  return { script: `_arg=("$@"); set --\n${script}`, args }
}

function toOutput(stdout: Buffer, stderr: Buffer, exitCode: number): Output {
  const bytes = (): Uint8Array<ArrayBuffer> => new Uint8Array(stdout)
  return {
    stdout,
    stderr,
    exitCode,
    bytes,
    text: (encoding) => stdout.toString(encoding),
    json: () => JSON.parse(stdout.toString()),
    arrayBuffer: () => bytes().buffer,
    blob: () => new Blob([bytes()]),
  }
}

function run(script: string, args: string[], { cwd, env, throws, quiet }: Settings): Promise<Output> {
  return new Promise((resolve, reject) => {
    // By its full path where possible, because a plugin's own environment may have no PATH.
    const bash = existsSync("/bin/bash") ? "/bin/bash" : "bash"
    const child = spawn(bash, ["-c", script, "$", ...args], { cwd, env, stdio: ["ignore", "pipe", "pipe"] })
    const collect = (name: "stdout" | "stderr"): Buffer[] => {
      const chunks: Buffer[] = []
      child[name].on("data", (chunk: Buffer) => (chunks.push(chunk), quiet || process[name].write(chunk)))
      return chunks
    }
    const [stdout, stderr] = [collect("stdout"), collect("stderr")]
    child.on("error", reject).on("close", (code) => {
      const output = toOutput(Buffer.concat(stdout), Buffer.concat(stderr), code ?? 1)
      if (output.exitCode === 0 || !throws) return resolve(output)
      reject(Object.assign(new Error(`Failed with exit code ${output.exitCode}`), output, { name: "ShellError" }))
    })
  })
}

/** Like Bun's, a command starts when it is first awaited, so that its settings can be chained. */
function command(script: string, args: string[], settings: Settings): ReturnType<Shell> {
  let started: Promise<Output> | undefined
  const start = (): Promise<Output> => (started ??= run(script, args, settings))
  const set = (change: Partial<Settings>): unknown => (Object.assign(settings, change), self)
  const captured = (): Promise<Output> => (set({ quiet: true }), start())
  const self = {
    // oxlint-disable-next-line unicorn/no-thenable
    then: (...handlers: Parameters<Promise<Output>["then"]>) => start().then(...handlers),
    catch: (handler: (error: unknown) => unknown) => start().catch(handler),
    finally: (handler: () => void) => start().finally(handler),
    cwd: (cwd: string) => set({ cwd }),
    env: (env: Settings["env"]) => set({ env }),
    quiet: (quiet = true) => set({ quiet }),
    nothrow: () => set({ throws: false }),
    throws: (throws: boolean) => set({ throws }),
    text: async (encoding?: BufferEncoding) => (await captured()).text(encoding),
    json: async () => (await captured()).json(),
    bytes: async () => (await captured()).bytes(),
    arrayBuffer: async () => (await captured()).arrayBuffer(),
    blob: async () => (await captured()).blob(),
    async *lines() {
      yield* (await captured()).text().split("\n")
    },
  }
  return self as unknown as ReturnType<Shell>
}

function braces(pattern: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? []
  return choices === undefined
    ? [pattern]
    : [...new Set(choices.split(",").flatMap((choice) => braces(before + choice + after)))]
}

/** An approximation of Bun's `$`. The syntax and the commands are bash's, and it has no `stdin`. */
export function nodeShell(): Shell {
  const defaults: Settings = { throws: true }
  const set = (change: Partial<Settings>): Shell => (Object.assign(defaults, change), $)
  const $: Shell = Object.assign(
    (strings: TemplateStringsArray, ...values: unknown[]) => {
      const { script, args } = toScript(strings, values)
      return command(script, args, { ...defaults })
    },
    {
      escape,
      braces,
      cwd: (cwd?: string) => set({ cwd }),
      env: (env?: Settings["env"]) => set({ env }),
      nothrow: () => set({ throws: false }),
      throws: (throws: boolean) => set({ throws }),
    },
  )
  return $
}
