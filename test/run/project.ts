import { spawn } from "node:child_process"
import { once } from "node:events"
import path from "node:path"
import { onTestFinished } from "vitest"
import { packageRoot } from "../../src/platform/package.ts"
import { Sandbox } from "../../src/testing/sandbox.ts"

/** A project of the current test. Its PATH has Node and no OpenCode, unless `folders` adds one. */
export function project(files, folders = []) {
  const sandbox = new Sandbox()
  sandbox.write(files)
  onTestFinished(() => sandbox.remove())
  const env = { HOME: sandbox.home, PATH: [...folders, path.dirname(process.execPath), "/usr/bin", "/bin"].join(":") }

  function start(...args) {
    const child = spawn(process.execPath, [path.join(packageRoot, "bin.cjs"), "run", ...args], {
      cwd: sandbox.directory,
      env,
    })
    const printed = { stdout: "", stderr: "" }
    for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (printed[name] += chunk))
    const ended = once(child, "close").then(([code]) => ({ ...printed, code }))
    onTestFinished(() => (child.kill(), ended))
    return { child, printed, ended }
  }
  return { sandbox, start, run: (...args) => start(...args).ended }
}
