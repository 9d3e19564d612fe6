import { execSync } from "node:child_process"

// The command and the tarball run from dist/, so a stale one would test old code.
export default function setup() {
  execSync("npm run -s bundle", { stdio: "inherit", env: { ...process.env, PLUGSPAN_BUNDLE_TYPES: "0" } })
}
