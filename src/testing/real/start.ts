import { randomUUID } from "node:crypto"
import type { Driver, Observer } from "../../host/driver.ts"
import type { ScriptedModel } from "../../host/model.ts"
import type { Sandbox } from "../sandbox.ts"
import type { HostOptions } from "../types.ts"
import { findBinary } from "./binary.ts"
import { Connection } from "./connection.ts"
import { serveModel } from "./model-server.ts"
import { type ServerProcess, startServer } from "./process.ts"
import { prepareProject } from "./project.ts"
import { driveV1 } from "./v1.ts"
import { driveV2 } from "./v2.ts"

function offline(refuser: string): NodeJS.ProcessEnv {
  return {
    HTTP_PROXY: refuser,
    HTTPS_PROXY: refuser,
    NO_PROXY: "127.0.0.1,localhost",
    npm_config_registry: `${refuser}/registry/`,
    npm_config_fetch_retries: "0",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
  }
}

export async function startReal(
  options: HostOptions,
  sandbox: Sandbox,
  model: ScriptedModel,
  observer: Observer,
): Promise<Driver & { modelUrl: string }> {
  const { as, real, model: modelID = "model" } = options
  const binary = typeof real === "string" ? real : findBinary(as)
  const modelServer = await serveModel(model)
  let server: ServerProcess | undefined
  const stop = async (): Promise<void> => {
    await server?.stop()
    modelServer.close()
  }
  try {
    const modelUrl = `${modelServer.origin}/v1`
    const { directory } = sandbox
    const password = randomUUID()
    const env = {
      ...sandbox.environment(),
      ...offline(modelServer.origin),
      ...options.env,
      OPENCODE_SERVER_PASSWORD: password,
    }
    prepareProject({ ...options, model: modelID }, sandbox, modelUrl)
    server = await startServer(as, binary, { cwd: directory, env }, (entry) => observer.log(entry))
    const connection = new Connection(server, directory, password)
    const driver = await (as === "v1"
      ? driveV1(connection, observer, modelID)
      : driveV2(connection, observer, directory))
    return { ...driver, modelUrl, close: () => driver.close().then(stop, stop) }
  } catch (error) {
    await stop()
    throw error
  }
}
