import { execFileSync } from "node:child_process"
import type { Env } from "./options.ts"

/** The JSON of a macOS preferences file, which may be binary. */
export const preferencesText = (file: string, env: Env): string =>
  execFileSync("plutil", ["-convert", "json", "-o", "-", file], {
    env,
    encoding: "utf8",
    stdio: "pipe",
    timeout: 10_000,
  })
