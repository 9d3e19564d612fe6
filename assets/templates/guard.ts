import { dualFromV2 } from "plugspan"

const FORCE_PUSH = /\bgit\s+push\b.*\s(--force|-f)(\s|$)/
const ENV_FILE = /(^|[\\/])\.env(\.(?!example$)[^\\/]*)?$/

// Names are OpenCode 2's. On OpenCode 1, plugspan translates them.
export default dualFromV2({
  id: "plugin-name",
  async setup(ctx) {
    await ctx.tool.hook("execute.before", (event) => {
      const { command = "", path = "" } = event.input as { command?: string; path?: string }
      // A throw blocks the call, and the model is told why.
      if (event.tool === "shell" && FORCE_PUSH.test(command)) throw new Error("plugin-name: no force pushes")
      if (event.tool === "read" && ENV_FILE.test(path)) throw new Error(`plugin-name: ${path} holds secrets`)
    })
  },
})
