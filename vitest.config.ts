import { defineConfig } from "vitest/config"
import { lacks } from "./test/support/programs.ts"

const NEEDING = {
  chromium: ["test/pets/browser.test.ts", "test/pets/real.test.ts"],
  tmux: ["test/v1-on-v2/tui.test.ts"],
}
const leftOut = Object.entries(NEEDING).filter(([program]) => lacks(program))
for (const [program, files] of leftOut) console.warn(`No ${program} on the PATH, so skipping ${files.join(" and ")}`)

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/fixtures/**", ...leftOut.flatMap(([, files]) => files)],
    globalSetup: "test/bundle-first.ts",
    // Most tests wait on a real OpenCode, so two run at once even on two cores.
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
})
