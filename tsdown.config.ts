import { defineConfig, type UserConfig } from "tsdown"

const shared: UserConfig = {
  platform: "node",
  fixedExtension: false,
  logLevel: "warn",
  root: "src",
  deps: {
    neverBundle: [/^@opencode(-ai)?\//, /^effect(\/|$)/, "bun"],
    alwaysBundle: ["commander", "jsonc-parser"],
    onlyBundle: false,
  },
  // jsonc-parser's `main` is UMD, whose `require` calls esbuild leaves unresolved in a plugin's bundle.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
}
const LINT = "src/cli/commands/lint.ts"
const LINT_WORKER = "src/lint/worker.entry.ts"

export default defineConfig([
  {
    ...shared,
    // A `.entry.ts` file is started by path: as a child process, a worker or a loader.
    entry: ["src/*.ts", "src/cli/main.ts", "src/cli/commands/*.ts", "src/**/*.entry.ts", `!${LINT}`, `!${LINT_WORKER}`],
    dts: process.env.PLUGSPAN_BUNDLE_TYPES !== "0" && { entry: ["src/index.ts", "src/guard.ts", "src/testing.ts"] },
  },
  // On its own, because loading the chunks that it would share takes longer than linting a plugin.
  { ...shared, entry: { "cli/commands/lint": LINT }, dts: false },
  { ...shared, entry: { "lint/worker.entry": LINT_WORKER }, dts: false },
])
