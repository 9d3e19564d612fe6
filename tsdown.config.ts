import { defineConfig } from "tsdown"

const shared = { platform: "node", fixedExtension: false, logLevel: "warn" } as const

export default defineConfig({
  ...shared,
  // A `.entry.ts` file is started by path: as a child process, a worker or a loader.
  entry: ["src/*.ts", "src/cli/main.ts", "src/cli/commands/*.ts", "src/**/*.entry.ts"],
  root: "src",
  dts: process.env.PLUGSPAN_BUNDLE_TYPES !== "0" && { entry: ["src/index.ts", "src/guard.ts", "src/testing.ts"] },
  deps: { neverBundle: [/^@opencode(-ai)?\//, /^effect(\/|$)/, "bun"] },
})
