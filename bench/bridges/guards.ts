// One plugin, written for each API: it blocks reads of .env, and edits every result.
import type * as V1 from "../../src/contract/v1.ts"
import type * as V2 from "../../src/contract/v2.ts"

export const v1Guard: V1.Factory = async () => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    if (tool === "read" && args.filePath.endsWith(".env")) throw new Error("blocked")
  },
  "tool.execute.after": async (_, result) => {
    result.output = result.output.replace("zebra", "okapi")
  },
})

export const v2Guard: V2.Plugin["setup"] = async (ctx) => {
  await ctx.tool.hook("execute.before", ({ tool, input }) => {
    if (tool === "read" && (input as { path: string }).path.endsWith(".env")) throw new Error("blocked")
  })
  await ctx.tool.hook("execute.after", (event) => {
    if (event.status !== "completed" || typeof event.result.content === "string") return
    const content = event.result.content?.map((item) =>
      item.type === "text" ? { ...item, text: item.text.replace("zebra", "okapi") } : item,
    )
    event.result = { ...event.result, content }
  })
}

export const GUARD_SOURCE = {
  v1: `export const Guard = ${v1Guard}`,
  v2: `export default { id: "guard", setup: ${v2Guard} }`,
}
