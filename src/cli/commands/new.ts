import path from "node:path"
import { type Command, Option } from "commander"
import { causeOf } from "../../contract/reporter.ts"
import { create } from "../../new/create.ts"
import { npm } from "../../new/npm.ts"
import { nameProblem, type Plan, type Template, TEMPLATES } from "../../new/scaffold.ts"
import { paint } from "../paint.ts"

interface Flags {
  template?: Template
  local?: true
  package?: true
  install: boolean
  from?: string
}

async function planFor(name: string | undefined, flags: Flags): Promise<Plan> {
  const problem = name !== undefined && nameProblem(name)
  if (problem) throw new Error(problem)
  const given = { name, template: flags.template, local: flags.package ? false : flags.local }
  if (process.stdin.isTTY && process.stdout.isTTY) return (await import("../../new/ask.ts")).askForPlan(given)
  if (!name) throw new Error('give the plugin a name, as in "plugspan new my-guard --template guard"')
  return { name, template: given.template ?? "guard", local: given.local ?? false }
}

async function start(name: string | undefined, flags: Flags): Promise<void> {
  const plan = await planFor(name, flags)
  const { folder, main } = create(plan, process.cwd())
  console.log(`${paint("green", "Created")} ${path.join(folder, main)}, with tests and a README.`)
  if (flags.install) {
    console.log("Installing its packages…")
    try {
      npm(folder, "install", "--ignore-scripts")
      if (!plan.local) npm(folder, "run", "--silent", "build")
    } catch (error) {
      throw new Error(`${causeOf(error)}. The files are in place: run "npm install" there to finish.`)
    }
  }
  console.log(`\nNext:\n  cd ${folder}\n${flags.install ? "" : "  npm install\n"}  npm test`)
}

async function makeDual(given: string): Promise<void> {
  const [{ convert, DUAL_FOLDER, v1Package }, { lintPaths }, { findingsText }] = await Promise.all([
    import("../../new/convert.ts"),
    import("../../lint/index.ts"),
    import("../../lint/report/text.ts"),
  ])
  const found = await v1Package(path.resolve(given))
  const result = await lintPaths([found.owner.source.path, ...found.owner.entryFiles], { as: "v2" })
  convert(found)
  console.log(
    `${paint("green", "Added")} ${path.join(given, DUAL_FOLDER)}, and pointed package.json at it. Commit both.\n`,
  )
  const show = (findings: typeof result.findings): string => findingsText({ ...result, findings }, process.cwd(), paint)
  const differences = result.findings.filter(({ rule }) => rule === "bridge-difference")
  const errors = result.findings.filter(
    ({ severity, rule }) => severity === "error" && !/^(package-entry|non-function-export|exported-helper)$/.test(rule),
  )
  console.log(
    differences.length > 0
      ? `What will differ on OpenCode 2:\n\n${show(differences)}`
      : "Nothing that lint can see will differ on OpenCode 2.",
  )
  if (errors.length > 0) console.log(`\nFaults that the plugin has already:\n\n${show(errors)}`)
}

export function define(command: Command): void {
  command
    .argument("[name]", "the plugin's name")
    .addOption(
      new Option("-t, --template <kind>", "what it starts as (default: guard)").choices(Object.keys(TEMPLATES)),
    )
    .addOption(new Option("--local", "one file in .opencode/plugins/").conflicts("package"))
    .option("--package", "a package to publish, in a new folder (the default)")
    .option("--no-install", "write the files, and install nothing")
    .addOption(
      new Option("--from <folder>", "make this OpenCode 1 package run on both OpenCodes").conflicts([
        "template",
        "local",
      ]),
    )
    .action((name: string | undefined, flags: Flags) => {
      if (flags.from && name) throw new Error("--from changes the package where it is, and takes no name")
      return flags.from ? makeDual(flags.from) : start(name, flags)
    })
}
