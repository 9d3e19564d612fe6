// Standalone hosts share the test's process. This gives the code that runs for each its own `process.env`, home and folder.
import { AsyncLocalStorage } from "node:async_hooks"
import { syncBuiltinESMExports } from "node:module"
import os from "node:os"

const current = new AsyncLocalStorage<NodeJS.ProcessEnv>()
let installed = false

/** It stays in place, because a plugin's timer may outlive its host. Outside a host it changes nothing. */
function install(): void {
  const [own, homedir, cwd] = [process.env, os.homedir, process.cwd]
  const env = (): NodeJS.ProcessEnv => current.getStore() ?? own
  process.env = new Proxy(
    {},
    {
      get: (_, name) => Reflect.get(env(), name),
      set: (_, name, value) => Reflect.set(env(), name, value),
      has: (_, name) => name in env(),
      deleteProperty: (_, name) => Reflect.deleteProperty(env(), name),
      defineProperty: (_, name, descriptor) => Reflect.defineProperty(env(), name, descriptor),
      ownKeys: () => Reflect.ownKeys(env()),
      getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(env(), name),
    },
  )
  os.homedir = () => current.getStore()?.HOME ?? homedir()
  process.cwd = () => current.getStore()?.PWD ?? cwd()
  syncBuiltinESMExports()
  installed = true
}

export function withEnvironment<Result>(env: NodeJS.ProcessEnv, job: () => Result): Result {
  if (!installed) install()
  return current.run(env, job)
}
