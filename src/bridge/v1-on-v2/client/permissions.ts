import { notFound } from "../../../contract/not-found.ts"
import { permissionRequestToV1, type V2Request } from "../../../translate/permission-requests.ts"
import { defined } from "../../../translate/records.ts"
import type { ClientCall, Routes } from "../../../v1/client.ts"
import type { Bridge } from "../bridge.ts"

type Decision = "once" | "always" | "reject"

export function permissionRoutes({ ctx, sessions }: Bridge): Routes {
  async function waiting(): Promise<V2Request[]> {
    return (await Promise.all((await sessions.busy()).map((sessionID) => ctx.permission.list({ sessionID })))).flat()
  }
  return {
    async postSessionIdPermissionsPermissionId({ path, body }: ClientCall<{ response: Decision }>) {
      await ctx.permission.reply({ sessionID: path.id, requestID: path.permissionID ?? "", decision: body.response })
      return true
    },
    "GET /permission": async () => (await waiting()).map(permissionRequestToV1),
    async "POST /permission/{id}/reply"({ path, body }: ClientCall<{ reply: Decision; message?: string }>) {
      const sessionID = (await waiting()).find(({ id }) => id === path.id)?.sessionID
      if (!sessionID) return notFound("Permission request", path.id)
      await ctx.permission.reply(
        defined({ sessionID, requestID: path.id, decision: body.reply, message: body.message }),
      )
      return true
    },
  }
}
