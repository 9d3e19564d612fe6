import fs from "node:fs"
import path from "node:path"
import { isRecord } from "../contract/record.ts"
import { type Json } from "../load/documents.ts"
import { manifestIn } from "../load/sources.ts"
import { packageRoot } from "../platform/package.ts"
import { editManifest } from "./manifest.ts"
import { npm } from "./npm.ts"
import { type Plan, type Scaffold, scaffold } from "./scaffold.ts"

const VENDOR = "vendor"

/** What the user already has wins, down to single scripts and dependencies. */
function filledIn(own: Json, wanted: Json): Json {
  const merged = Object.entries(wanted).map(([key, value]) => {
    const present = own[key]
    return [key, isRecord(value) && isRecord(present) ? filledIn(present, value) : (present ?? value)]
  })
  return { ...own, ...Object.fromEntries(merged) }
}

/** Writes a new plugin below `cwd`. It overwrites nothing, and checks that before it writes. */
export function create(plan: Plan, cwd: string): Scaffold {
  // A copy of this very plugspan installs wherever the original came from: a tarball, a git URL or a registry.
  const tarball = `${VENDOR}/plugspan-${String(manifestIn(packageRoot)?.version)}.tgz`
  const made = scaffold(plan, `file:${tarball}`)
  const at = (file: string): string => path.resolve(cwd, made.folder, file)

  const taken = plan.local ? Object.keys(made.files).find((file) => fs.existsSync(at(file))) : undefined
  if (taken) throw new Error(`${path.join(made.folder, taken)} exists already. Choose another name.`)
  if (!plan.local && fs.existsSync(at(".")) && fs.readdirSync(at(".")).length > 0) {
    throw new Error(`the folder ${made.folder} is not empty. Choose another name.`)
  }

  if (!(manifestIn(at("."))?.dependencies as Json | undefined)?.plugspan) {
    fs.mkdirSync(at(VENDOR), { recursive: true })
    npm(at(VENDOR), "pack", packageRoot, "--ignore-scripts")
  }
  for (const [file, content] of Object.entries({ ...made.shared, ...made.files })) {
    fs.mkdirSync(path.dirname(at(file)), { recursive: true })
    if (!fs.existsSync(at(file))) fs.writeFileSync(at(file), content)
  }
  editManifest(at("."), (own) => filledIn(own, made.manifest))
  return made
}
