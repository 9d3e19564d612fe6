import { defineConfig } from "vitest/config"

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/fixtures/**"],
    globalSetup: "test/bundle-first.ts",
    // Most tests wait on a real OpenCode, so two run at once even on two cores.
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
})
