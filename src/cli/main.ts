import { readFileSync } from "node:fs"
import { pathToFileURL } from "node:url"
import type { Command } from "commander"
import { causeOf } from "../contract/reporter.ts"
import { COMMANDS } from "./commands.ts"

const USAGE_ERROR = 2

function help(): string {
  const rows = Object.entries(COMMANDS).map(([name, summary]) => `  ${name.padEnd(13)}${summary}`)
  return `Every OpenCode plugin, on every OpenCode.

Usage: plugspan <command> [options]

${rows.join("\n")}

"plugspan <command> --help" lists a command's options.`
}

async function runCommand(name: string, args: string[]): Promise<void> {
  const { entryFile } = await import("../platform/package.ts")
  const [{ Command }, module] = await Promise.all([
    import("commander"),
    import(pathToFileURL(entryFile(`cli/commands/${name}`)).href) as Promise<{ define(command: Command): void }>,
  ])
  const command = new Command(`plugspan ${name}`)
    .description(COMMANDS[name] ?? "")
    .exitOverride(({ exitCode }) => process.exit(exitCode && USAGE_ERROR))
  module.define(command)
  await command.parseAsync(args, { from: "user" })
}

// Help and version load nothing else, so that they cost no more than starting Node.
async function main([name, ...args]: string[]): Promise<void> {
  if (name === "help" && args[0]) return main([args[0], "--help"])
  if (name === undefined || ["help", "--help", "-h"].includes(name)) return console.log(help())
  if (["--version", "-v"].includes(name)) {
    const { packageRoot } = await import("../platform/package.ts")
    return console.log(JSON.parse(readFileSync(`${packageRoot}/package.json`, "utf8")).version)
  }
  if (!Object.hasOwn(COMMANDS, name)) throw new Error(`there is no command "${name}". "plugspan --help" lists them.`)
  await runCommand(name, args)
}

await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`plugspan: ${causeOf(error)}`)
  process.exitCode = USAGE_ERROR
})
