#!/usr/bin/env node
import { existsSync } from "node:fs"

// An install from a git URL has no dist/.
if (existsSync(new URL("dist/cli/main.js", import.meta.url))) await import("./dist/cli/main.js")
else {
  if (!process.versions.bun) await import("./register.js")
  await import("./src/cli/main.ts")
}
