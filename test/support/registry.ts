import { execFileSync } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import http from "node:http"
import type { AddressInfo } from "node:net"
import os from "node:os"
import path from "node:path"
import { gzipSync } from "node:zlib"
import { afterAll, beforeAll } from "vitest"
import { packageRoot } from "../../src/platform/package.ts"
import { type Files, writeFiles } from "./computer.ts"

/** The folders of a package that this project has installed, so that a test can install it without the network. */
function installedHere(name: string) {
  const { packages } = JSON.parse(fs.readFileSync(path.join(packageRoot, "package-lock.json"), "utf8"))
  const keys = Object.keys(packages).filter(
    (key) => key && (packages[key].name ?? key.split("node_modules/").at(-1)) === name,
  )
  return keys.map((key) => path.join(packageRoot, key)).filter((folder) => fs.existsSync(folder))
}

function tarball(folder: string) {
  const args = ["-c", "-C", path.dirname(folder), "--exclude=node_modules", path.basename(folder)]
  return gzipSync(execFileSync("tar", args, { maxBuffer: 1 << 28 }), { level: 0 })
}

/** An npm registry on loopback for the tests of the current file. It has what they publish and this project's packages. */
export function sharedRegistry() {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-registry-"))
  const published = new Map<string, string[]>()
  const downloads: string[] = []
  const env = {} as Record<string, string>

  const server = http.createServer((request, response) => {
    const [name, file] = decodeURIComponent(request.url!.slice(1).split("?")[0]).split("/-/")
    const versions = (published.get(name) ?? installedHere(name)).map((folder) => {
      const manifest = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"))
      return {
        folder,
        manifest: { ...manifest, dist: { tarball: `${env.npm_config_registry}${name}/-/${manifest.version}.tgz` } },
      }
    })
    const wanted = versions.find(({ manifest }) => file === `${manifest.version}.tgz`)
    if (wanted) downloads.push(`${name}@${wanted.manifest.version}`)
    if (wanted) return response.end(tarball(wanted.folder))
    response.writeHead(versions.length > 0 ? 200 : 404, { "content-type": "application/json" })
    const byVersion = Object.fromEntries(versions.map(({ manifest }) => [manifest.version, manifest]))
    const found = { name, "dist-tags": { latest: versions.at(-1)?.manifest.version }, versions: byVersion }
    response.end(JSON.stringify(versions.length > 0 ? found : { error: "Not found" }))
  })
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening")
    env.npm_config_registry = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  })
  afterAll(() => {
    server.close().closeAllConnections()
    fs.rmSync(root, { recursive: true, force: true })
  })

  function publish(name: string, version: string, files: Files, manifest = {}) {
    const folder = path.join(root, name, version, "package")
    writeFiles(folder, { "package.json": { name, version, type: "module", main: "index.js", ...manifest }, ...files })
    published.set(name, [...(published.get(name) ?? []), folder])
  }
  return { env, downloads, publish }
}
