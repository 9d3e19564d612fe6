import path from "node:path"
import { isFile } from "../files.ts"
import type { Rule } from "../rule.ts"

const SCRIPTS = ["build", "prepare", "prepack", "preinstall", "install", "postinstall"]
const INSTALL_FROM_GIT = /(plugin add |"plugins?":\s*\[\s*")(\S+@)?(github:|git\+)/

export default {
  id: "git-install",
  severity: "warning",
  summary: "A package whose README says to install it from git has a build script",
  *checkProject({ manifests, sources }) {
    for (const { source, json, folder } of manifests.filter(({ saysPlugin }) => saysPlugin)) {
      const script = SCRIPTS.find((name) => Object.hasOwn(json.scripts ?? {}, name))
      const readme = path.join(folder, "README.md")
      if (!(script || json.workspaces) || !isFile(readme) || !INSTALL_FROM_GIT.test(sources.read(readme)?.text ?? ""))
        continue
      yield {
        at: { source, keys: script ? ["scripts", script] : ["workspaces"] },
        message: `The README says to install from git, and the package has ${script ? `a "${script}" script` : "workspaces"}`,
        consequence: "OpenCode fails to install such a package from a git URL.",
        fix: script
          ? "Give the script another name, and let the entry be a committed file."
          : "Publish it to a registry.",
      }
    }
  },
} satisfies Rule
