#!/usr/bin/env node
const { existsSync } = require("node:fs")

// An install from a git URL has no dist/.
if (!existsSync(`${__dirname}/dist/cli/main.js`)) {
  const ready = process.versions.bun ? Promise.resolve() : import("./register.js")
  void ready.then(() => import("./src/cli/main.ts"))
} else if (process.argv[2] === "lint") require("./dist/cli/fast-lint/start.cjs")
else if (process.argv[2] === "run") require("./dist/cli/fast-run/bundle.cjs")
else void import("./dist/cli/main.js")
