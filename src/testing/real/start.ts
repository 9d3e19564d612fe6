import { randomUUID } from "node:crypto"
import type { Driver } from "../../host/driver.ts"
import type { Setting } from "../../host/world.ts"
import { findBinary } from "./binary.ts"
import { Connection } from "./connection.ts"
import { serveModel } from "./model-server.ts"
import { type ServerProcess, startServer } from "./process.ts"
import { driveV1 } from "./v1.ts"
import { driveV2 } from "./v2.ts"

export interface RealSetting extends Pick<Setting, "as" | "directory" | "model" | "observer"> {
  binary?: string
  /** Writes the config, and returns OpenCode's environment. */
  prepare(modelUrl: string): Promise<NodeJS.ProcessEnv>
}

const QUIET = {
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
}

/** Starts a real OpenCode as a server, with the scripted model beside it. */
export async function startReal(setting: RealSetting): Promise<Driver & { modelUrl: string }> {
  const { as, directory, model, observer, binary = await findBinary(as) } = setting
  const modelServer = await serveModel(model)
  let server: ServerProcess | undefined
  const stop = async (): Promise<void> => {
    await server?.stop()
    modelServer.close()
  }
  try {
    const modelUrl = `${modelServer.origin}/v1`
    const password = randomUUID()
    const env: NodeJS.ProcessEnv = {
      ...QUIET,
      ...(await setting.prepare(modelUrl)),
      OPENCODE_SERVER_USERNAME: undefined,
      OPENCODE_PASSWORD: undefined,
      OPENCODE_SERVER_PASSWORD: password,
    }
    // OpenCode 2's service runs in the home folder, whichever project it serves.
    const cwd = (as === "v2" && env.HOME) || directory
    server = await startServer(as, binary, { cwd, env }, (entry) => observer.log(entry))
    const connection = new Connection(server, directory, password)
    const driver = await (as === "v1"
      ? driveV1(connection, observer, model.id)
      : driveV2(connection, observer, directory))
    return { ...driver, modelUrl, close: () => driver.close().then(stop, stop) }
  } catch (error) {
    await stop()
    throw error
  }
}
