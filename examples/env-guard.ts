// An ordinary OpenCode 1 plugin. `npm run demo` runs it on OpenCode 2.
import { readFile } from "node:fs/promises"
import path from "node:path"
import { tool, type Plugin } from "@opencode-ai/plugin"

export const EnvGuard: Plugin = async ({ directory }) => ({
  "tool.execute.before": async (input, output) => {
    if (input.tool === "read" && path.basename(output.args.filePath).startsWith(".env")) {
      throw new Error("This file holds secrets. Use env-names to see which variables it sets.")
    }
  },
  tool: {
    "env-names": tool({
      description: "Lists the variables that the project's .env sets, without their values",
      args: {},
      async execute() {
        const text = await readFile(path.join(directory, ".env"), "utf8")
        return text.match(/^\w+(?==)/gm)?.join("\n") ?? "none"
      },
    }),
  },
})
