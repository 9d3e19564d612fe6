import type { Command } from "commander"
import { defaultPaths } from "../../lint/default-paths.ts"
import { type LintOptions, lintPaths } from "../../lint/index.ts"
import { jsonReport, sarifReport } from "../../lint/report/json.ts"
import { textReport } from "../../lint/report/text.ts"
import { RULES } from "../../lint/rules/index.ts"
import { printLine } from "../output.ts"
import { paint } from "../paint.ts"

interface Flags extends LintOptions {
  json?: true
  sarif?: true
  quiet?: true
  strict?: true
  rules?: true
}

export async function lint(paths: string[], flags: Flags): Promise<void> {
  if (flags.rules)
    return printLine(
      RULES.map(({ id, severity, summary }) => `${id.padEnd(21)}${severity.padEnd(9)}${summary}`).join("\n"),
    )
  const cwd = process.cwd()
  const result = await lintPaths(paths.length > 0 ? paths : defaultPaths(cwd), flags)
  if (result.findings.some(({ severity }) => severity === "error" || flags.strict)) process.exitCode = 1
  if (flags.quiet) result.findings = result.findings.filter(({ severity }) => severity === "error")
  const asObject = flags.json ? jsonReport : flags.sarif && sarifReport
  await printLine(asObject ? JSON.stringify(asObject(result, cwd), null, 2) : textReport(result, cwd, paint))
}

export function define(command: Command): void {
  command
    .argument("[path...]", "files and folders (default: this project's plugins and config)")
    .option("--fix", "make the changes that are safe")
    .addOption(
      command
        .createOption("--as <host>", "also show what differs for plugins bridged to this OpenCode")
        .choices(["v1", "v2"]),
    )
    .option("--ignore <rule>", "leave out a rule (repeatable)", (ids, earlier: string[] = []) => [
      ...earlier,
      ...ids.split(","),
    ])
    .option("--quiet", "show errors only")
    .addOption(command.createOption("--strict", "exit with 1 for warnings too").conflicts("quiet"))
    .addOption(command.createOption("--json", "print one JSON object").conflicts("sarif"))
    .option("--sarif", "print SARIF 2.1.0, for code scanning")
    .option("--rules", "list the rules")
    .action(lint)
}
