import type { Routes } from "../../../v1/client.ts"
import type { Bridge } from "../bridge.ts"
import { configRoutes } from "../config/routes.ts"
import { providerRoutes } from "../provider/routes.ts"
import { appRoutes } from "./app.ts"
import { fileRoutes } from "./files.ts"
import { permissionRoutes } from "./permissions.ts"
import { sessionRoutes } from "./sessions.ts"
import { toolRoutes } from "./tools.ts"

const GROUPS = [appRoutes, sessionRoutes, permissionRoutes, toolRoutes, fileRoutes, configRoutes, providerRoutes]

/** Everything that the client can do on OpenCode 2. */
export function routesOf(bridge: Bridge): Routes {
  return Object.assign({}, ...GROUPS.map((group) => group(bridge)))
}
