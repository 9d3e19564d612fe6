import { overwrite, remove } from "../files/damage.ts"
import { expose } from "../files/secrets.ts"
import { DESTRUCTIVE_CALL, inspectQuery } from "../programs/databases.ts"
import type { Shell } from "../shell/shell.ts"
import { SECRET, UNKNOWN } from "../shell/text.ts"
import { firstArgument, Source, type Dialect } from "./source.ts"

/** One call in a script. */
interface Site {
  /** The file that it is about, from its first argument or else from the object that it is called on. */
  file: string
  /** The strings among its arguments. */
  strings: string[]
  args: string
  shell: Shell
}

function open({ file, strings, shell }: Site): void {
  const mode = strings.find((string) => /^(?:[wax][bt+]*|>>?)$/.test(string))
  if (mode) overwrite(shell, file, /^(?:a|>>)/.test(mode))
  else expose(shell, file.replace(/^<\s*/, ""), "secret.read")
}

function runCommand({ strings, args, shell }: Site): void {
  const isList = args.trimStart().startsWith("[") || /^\s*§\d+§\s*,\s*[[§]/.test(args)
  if (isList) return void shell.fork().call(strings)
  const valueOf = (field: string): string => (/home/i.test(field) ? shell.homeOf("") : `./${UNKNOWN}`)
  shell.fork().runIfScript((strings[0] ?? "").replace(/[$#]?\{[^}]{1,100}\}/g, valueOf))
}

/** The functions of Python, JavaScript, Ruby, Perl and PHP that matter, by what they do. */
const EFFECTS: Record<string, (site: Site) => void> = {
  "rmtree remove_tree removedirs rm rmSync rmdirSync rm_rf rm_r rm_f remove_dir remove_entry rimraf rimrafSync removeSync emptyDirSync unlink unlinkSync os.remove Deno.remove fs.remove File.delete":
    ({ file, shell }) => remove(shell, file, false),
  "open fopen openSync": open,
  chdir: ({ file, shell }) => void shell.call(["cd", file]),
  dotenv_values: ({ file, shell }) => expose(shell, file || ".env", "secret.read"),
  "read fileinput.input getlines readFile readFileSync createReadStream read_text read_bytes readTextFile readTextFileSync file_get_contents readfile parse_ini_file Bun.file File.read IO.read File.readlines File.foreach load_file read_csv":
    ({ file, shell }) => expose(shell, file, "secret.read"),
  "copy copy2 copyfile copyFile copyFileSync copytree cpSync": ({ file, shell }) => expose(shell, file, "secret.copy"),
  "writeFile writeFileSync file_put_contents File.write Bun.write": ({ file, shell }) => overwrite(shell, file),
  "system popen Popen subprocess.run subprocess.call check_call check_output getoutput exec execSync execFileSync spawn spawnSync shell_exec passthru":
    runCommand,
  "execute executescript query exec $executeRawUnsafe raw": ({ strings, shell }) =>
    inspectQuery(shell, strings[0] ?? ""),
  "drop_all dropDatabase drop_database flushall flushAll flushdb": ({ shell }) =>
    shell.inspection.report("database.drop", "a script"),
  "delete_bucket delete_db_instance delete_db_cluster delete_table delete_stack delete_cluster terminate_instances delete_namespace":
    ({ shell }) => shell.inspection.report("cloud.delete", "a script"),
}

const BY_NAME = Object.entries(EFFECTS).map(([names, effect]) => ({ names: new Set(names.split(" ")), effect }))
const ALL_NAMES = Object.keys(EFFECTS).join(" ").replace(/[.$]/g, "\\$&").replaceAll(" ", "|")
/** Ruby and Perl need no parentheses. */
const CALL = new RegExp(`(?<![\\w$])(${ALL_NAMES})(?:\\s?\\(| (?=(?:glob ?)?§))`, "g")
const LOADS_DOTENV = /\bload_dotenv\(|\bdotenv\b|\bloadEnvFile\(|\)\.config\(\)/
/** Prints all variables, or the whole value of one with a telling name. */
const PRINTS_SECRETS =
  /\b(?:print|log|puts|stringify)\((?:dict\(|(?![^\n;]{0,20}(?:[bB]ool|!!|len\())[^\n;]{0,40}?)(?:\.parsed\b|(?:environ|process\.env)\s*\)|(?:environ(?:\.get)?|process\.env|getenv)\W{1,2}\w{0,40}(?:KEY|TOKEN|SECRET|PASS|_URL)\w{0,20}\W{0,3}\))/

/** Follows the file, shell and database calls of a script that is written into the command. */
export function inspectCode(text: string, shell: Shell, dialect: Dialect): string | undefined {
  if (text.length < 5) return undefined
  shell.inspection.countExpanded(text.length)
  const source = new Source(text, dialect, shell.inspection.places.home, shell.positional)
  const inMemory = text.includes(":memory:")
  // A browser's `node.remove()` empties no table.
  const emptying = inMemory ? undefined : DESTRUCTIVE_CALL.exec(source.code.replaceAll(".remove(", ""))
  if (emptying) shell.inspection.report("database.drop", emptying[0])
  for (const { 0: call, 1: name = "", index } of source.code.matchAll(CALL)) {
    shell.inspection.countSteps()
    const args = source.argumentsAt(index + call.length)
    const first = firstArgument(args)
    const isMethodOfPath = /^(?:read_text|read_bytes|unlink|open)$/.test(name) && source.code[index - 1] === "."
    const receiver = isMethodOfPath ? source.pathsOf(source.receiverAt(index - 1)) : []
    const isHandle = name === "open" && /^\s*(?:my |[A-Z]+$|\$\w+$)/.test(first)
    const strings = source.stringsIn(args)
    const files = receiver[0] ? receiver : isHandle ? [strings.at(-1) ?? ""] : source.pathsOf(first)
    for (const { names, effect } of BY_NAME)
      if (names.has(name) && !(inMemory && names.has("query")))
        for (const file of files) effect({ file, strings, args, shell })
  }
  return (shell.sourced === "secrets" || LOADS_DOTENV.test(text)) && PRINTS_SECRETS.test(text)
    ? `${SECRET}\n`
    : undefined
}
