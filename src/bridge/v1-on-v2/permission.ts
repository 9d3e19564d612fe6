import { causeOf } from "../../contract/reporter.ts"
import { permissionRequestToV1 } from "../../translate/permission-requests.ts"
import type { Bridge } from "./bridge.ts"

const STRICTNESS: Record<string, number> = { allow: 0, ask: 1, deny: 2 }

export async function bridgePermission({ ctx, runtime, reporter, permissionAsk }: Bridge): Promise<void> {
  await ctx.permission.hook("evaluate", async (event) => {
    const request = permissionRequestToV1({ ...event, id: `per_${crypto.randomUUID()}` })
    // Plugins are written against either the hook's declared input or the shape of `permission.asked`.
    const input = {
      ...request,
      ...request.tool,
      messageID: request.tool?.messageID ?? "",
      type: request.permission,
      pattern: request.patterns,
      title: request.patterns.join(", "),
      time: { created: Date.now() },
    }
    try {
      const { status } = await runtime.trigger("permission.ask", input, { status: event.effect })
      const loosens = !(status in STRICTNESS) || (STRICTNESS[status] ?? 0) < (STRICTNESS[event.effect] ?? 0)
      if (!loosens || (permissionAsk === "decide" && status === "allow" && event.effect === "ask"))
        event.effect = status
      else
        reporter.problem({
          subject: "permission.ask",
          cause: `its "${status}" was not followed, since a hook may only tighten a decision unless the option permissionAsk is "decide"`,
        })
    } catch (error) {
      event.effect = "deny"
      event.message = causeOf(error)
    }
  })
}
