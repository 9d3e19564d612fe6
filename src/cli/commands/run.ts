import { existsSync } from "node:fs"
import path from "node:path"
import { type Command, InvalidArgumentError, Option } from "commander"
import { isRecord } from "../../contract/record.ts"
import type { Generation } from "../../contract/plugins.ts"
import { causeOf } from "../../contract/reporter.ts"
import type { ToolStep } from "../../host/model.ts"
import { findOpenCodes } from "../../platform/opencodes.ts"
import type { Job, Report } from "../run/job.ts"
import { describeReport } from "../run/print.ts"
import { openStage, type Runtime } from "../run/remote.ts"

interface Options extends Pick<Job, "options" | "prompt" | "command" | "agent" | "model" | "answer"> {
  as?: Generation
  call?: ToolStep[]
  real?: boolean
  watch?: boolean
  json?: boolean
  runtime?: Runtime
}

function jsonObject(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text)
    if (isRecord(value)) return value
  } catch (error) {
    throw new InvalidArgumentError(`That is not JSON: ${causeOf(error)}`)
  }
  throw new InvalidArgumentError('It must be a JSON object, such as {"path":"a.txt"}.')
}

function nameAndRest(text: string): { name: string; args: string } {
  const [, name, args = ""] = /^\s*\/?([^\s{]+)\s*(.*)$/s.exec(text) ?? []
  if (!name) throw new InvalidArgumentError("It must start with a name.")
  return { name, args }
}

function addCall(text: string, earlier: ToolStep[] = []): ToolStep[] {
  const { name, args } = nameAndRest(text)
  return [...earlier, { tool: name, args: jsonObject(args || "{}") }]
}

/** Anything that looks like a path must be one, so that a typo is not looked up as a package. */
function sourceOf(given: string): string {
  if (existsSync(given)) return path.resolve(given)
  if (/^[./~]|\.[cm]?[jt]sx?$/.test(given)) throw new Error(`there is no plugin at ${given}`)
  return given
}

async function run(
  plugins: string[],
  { as, call = [], real = false, watch, json, runtime, ...rest }: Options,
): Promise<void> {
  if (rest.options && plugins.length === 0) throw new Error("--options needs a plugin argument")
  const generation = as ?? (await findOpenCodes(process.env))[0]?.generation ?? "v2"
  const job: Job = {
    ...rest,
    as: generation,
    real,
    calls: call,
    directory: process.cwd(),
    plugins: plugins.map(sourceOf),
  }
  const show = (report: Report): void => console.log(json ? JSON.stringify(report) : describeReport(report))
  if (watch) return (await import("../run/watch.ts")).watch(job, runtime, show)

  const stage = await openStage(runtime)
  const report = await stage
    .import(job)
    .then(stage.play)
    .catch(async (error: unknown) => {
      await stage.stop()
      throw error
    })
  report.problems.push(...(await stage.stop()))
  show(report)
  if (report.error || report.problems.length > 0 || report.plugins.some(({ status }) => status === "failed"))
    process.exitCode = 1
}

export function define(command: Command): void {
  command
    .argument("[plugin...]", "files, folders or packages; without any, the plugins of this project")
    .addOption(
      new Option("--as <opencode>", "the OpenCode to behave as (default: the installed one, or v2)").choices([
        "v1",
        "v2",
      ]),
    )
    .option("--call <call>", `a tool and its arguments, such as 'read {"path":"a.txt"}'; repeat it for more`, addCall)
    .option("--prompt <text>", "the user's message")
    .addOption(
      new Option("--command <line>", "start with a slash command instead, such as 'review src'")
        .argParser(nameAndRest)
        .conflicts(["prompt", "agent"]),
    )
    .option("--agent <name>", "the agent that answers")
    .option("--model <id>", "the id that the scripted model goes by")
    .option("--options <json>", "the options for the plugins given", jsonObject)
    .addOption(
      new Option("--answer <answer>", "the answer to permission requests")
        .choices(["once", "always", "reject"])
        .default("once"),
    )
    .option("--real", "use the installed OpenCode, with a scripted model")
    .option("--watch", "clean up, reload and play again after each edit")
    .option("--json", "print one JSON object")
    .addOption(
      new Option("--runtime <name>", "what runs the plugins (default: Bun if bun or opencode is installed)").choices([
        "bun",
        "node",
      ]),
    )
    .addHelpText("after", "\nThe calls really run: they change files and start programs in the current folder.")
    .action(run)
}
