import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { afterAll } from "vitest"
import { packageRoot } from "../../src/platform/package.ts"

/** An empty folder for the tests of one file. */
export function emptyFolder(): string {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "new é-")))
  afterAll(() => fs.rmSync(folder, { recursive: true }))
  return folder
}

export function run(cwd: string, program: string, ...args: string[]) {
  const env = { ...process.env, FORCE_COLOR: "0", NO_COLOR: "1" }
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" })
  return { status, output: stdout + stderr }
}

export const plugspan = (cwd: string, ...args: string[]) =>
  run(cwd, process.execPath, path.join(packageRoot, "bin.cjs"), ...args)

export function succeeds({ status, output }: ReturnType<typeof run>): string {
  if (status !== 0) throw new Error(output)
  return output
}
