import { readFileSync } from "node:fs"
import { COMMANDS } from "./commands.ts"
import { fail } from "./fail.ts"

function help(): string {
  const rows = Object.entries(COMMANDS).map(([name, summary]) => `  ${name.padEnd(13)}${summary}`)
  return `Every OpenCode plugin, on every OpenCode.

Usage: plugspan <command> [options]

${rows.join("\n")}

"plugspan <command> --help" lists a command's options.`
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
  const { loadCommand } = await import("./load-command.ts")
  await (await loadCommand(name)).parseAsync(args, { from: "user" })
}

await main(process.argv.slice(2)).catch(fail)
