// Plays one scripted turn on the real OpenCode 2, without plugspan and then with it.
import { readFileSync } from "node:fs"
import { styleText } from "node:util"
import { createHost, type ToolStep } from "../src/testing.ts"

const SECRET = "sk-demo-not-a-real-key"
const plugin = readFileSync(new URL("../examples/env-guard.ts", import.meta.url), "utf8")
const files = { ".opencode/plugins/env-guard.ts": plugin, ".env": `API_KEY=${SECRET}\n` }
const steps: ToolStep[] = [
  { tool: "read", args: { path: ".env" } },
  { tool: "env-names", args: {} },
]

async function leaksSecret(title: string, withPlugspan: boolean): Promise<boolean> {
  console.log(`\n${styleText("bold", title)}`)
  const host = await createHost({ as: "v2", real: true, files, plugspan: withPlugspan && {} })
  try {
    const { calls, requests } = await host.turn("What is in .env?", steps)
    for (const { tool, args, output } of calls) {
      console.log(`  ${tool} ${JSON.stringify(args)}\n${styleText("dim", output.trim().replace(/^/gm, "    "))}`)
    }
    const leaked = JSON.stringify(requests).includes(SECRET)
    console.log(
      `  ${leaked ? styleText("red", "The secret reached the model.") : styleText("green", "The secret stayed on this computer.")}`,
    )
    return leaked
  } finally {
    await host.close()
  }
}

console.log("examples/env-guard.ts is an OpenCode 1 plugin: a guard for .env files, and a tool that lists their names.")
await leaksSecret("OpenCode 2 alone", false)
if (await leaksSecret("OpenCode 2 with plugspan", true)) process.exitCode = 1
