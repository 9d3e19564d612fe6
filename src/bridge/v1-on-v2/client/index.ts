import type { Routes } from "../../../v1/client.ts"
import type { Bridge } from "../bridge.ts"
import { configRoutes } from "../config/routes.ts"
import { providerRoutes } from "../provider/routes.ts"
import { appRoutes } from "./app.ts"
import { sessionRoutes } from "./sessions.ts"

/** Everything that the client can do on OpenCode 2. */
export function routesOf(bridge: Bridge): Routes {
  return { ...appRoutes(bridge), ...sessionRoutes(bridge), ...configRoutes(bridge), ...providerRoutes(bridge) }
}
