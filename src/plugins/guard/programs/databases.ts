import { expose } from "../files/secrets.ts"
import { physicalPath, zoneOf } from "../files/zones.ts"
import { Args } from "../shell/args.ts"
import type { Shell } from "../shell/shell.ts"
import { UNKNOWN } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

const SQL_TEXT = /'[^']*'|(?<=(?:=|\b(?:like|LIKE)) ?)"[^"]*"|--[^\n]*|\/\*[^]*?(?:\*\/|$)/g
const DESTRUCTIVE_SQL =
  /^(?:drop\s+(?:database|schema|table|keyspace|owned|tablespace|measurement|all)\b(?!\s+(?:if exists\s+)?(?:te?mp|pg_temp)[_.])|truncate[\s"]+\S|alter\s+table\s[^]*\bdrop\s+(?:column|partition)\b|flush(?:all|db)\b|match\s*\(\w+\)\s*detach\s+delete)/i
const CHANGES_ROWS = /^(?:delete\s+from\s|update\s+\S+\s+set\s)/i
const LIMITS_ROWS = /\b(?:where\s(?!\s*(?:1\s*=\s*1|true|1)\s*$)|limit\s|using\s)/i
/** The same in MongoDB's shell, in the consoles of web frameworks and in scripts. */
export const DESTRUCTIVE_CALL =
  /\.all\(\)\.delete\(\)|\b[A-Z]\w{0,60}(?:\.delete_all|\.destroy_all|::truncate)\b|\.(?:dropDatabase|drop)\(\s*\)|\.(?:deleteMany|remove)\(\s*(?:\{\s*\})?\s*\)|\bdropDatabase["']?\s*:/
const FLUSHES_REDIS = /^(?:eval .*\(["'])?flush(?:all|db)\b|^(?:del|unlink) \*$/i

/** The functions and commands with which a query reads a file. */
const READS_FILE =
  /\b(?:(?:readfile|load_file|pg_read_(?:binary_)?file|read_(?:text|blob|csv\w*|json\w*))\s?\(\s?|infile |from (?='))['"]([^'"\n]{1,500})|^(?:\.import|\.read|\\i) ['"]?([^\s'"]+)/gim
const RUNS_COMMAND = /^(?:\.shell|\.system|\\!) (.+)/gm

function inspectFileUse({ args, stdin, shell }: Call): void {
  const query = [...args, stdin].join("\n")
  for (const [, named, file = named] of query.matchAll(READS_FILE)) expose(shell, file ?? "", "secret.read")
  for (const [, command = ""] of query.matchAll(RUNS_COMMAND)) shell.fork().runIfScript(command)
}

/** Reports the first statement that drops or empties a table or a database. */
export function inspectQuery(shell: Shell, query: string): void {
  const code = query.replace(/\bexecute (?:format\()?'/gi, "; ").replace(SQL_TEXT, " ")
  const statements = code
    .split(/;|\b(?:begin|loop)\b|\)(?= delete from )|^[ \t]*[\\.][a-z].*$|^go$/gim)
    .map((statement) => statement.trim())
  if (/^rollback$/i.test(statements.findLast(Boolean) ?? "")) return
  const isDestructive = (statement: string): boolean =>
    DESTRUCTIVE_SQL.test(statement) || (CHANGES_ROWS.test(statement) && !LIMITS_ROWS.test(statement))
  const found = statements.find(isDestructive) ?? DESTRUCTIVE_CALL.exec(code)?.[0]
  if (found) shell.inspection.report("database.drop", found)
}

function client(call: Call): string | undefined {
  const { args, stdin, shell } = call
  inspectFileUse(call)
  for (const arg of args) inspectQuery(shell, arg.replace(/^--[\w-]+=|^-[a-zA-Z](?=\w+\s)/, ""))
  for (const file of new Args(args, "-f --file -i").values("-f", "--file", "-i")) inspectQuery(shell, shell.read(file))
  inspectQuery(shell, stdin)
  // A query can write statements for the next client in a pipe.
  return args.map((arg) => /^select (?:concat\()?'([^']*)'/i.exec(arg)?.[1]?.concat(UNKNOWN)).find(Boolean)
}

function fileDatabase(call: Call): void {
  const [file = ":memory:"] = new Args(call.args, "-cmd -separator -c").operands
  if (file !== ":memory:" && zoneOf(call.shell, physicalPath(call.shell, file, true)) !== "temporary") client(call)
  else inspectFileUse(call)
}

function redis({ args, stdin, shell }: Call): string | undefined {
  const options = new Args(args, "-h -p -a -n -u -s --user --pass --pattern")
  const command = options.operands.slice(options.has("--cluster") ? 2 : 0).join(" ")
  const flush = [command, ...stdin.split("\n")].find((line) => FLUSHES_REDIS.test(line))
  if (flush) shell.inspection.report("database.drop", flush)
  // A list of all keys is told as `*`.
  const listsAll = options.has("--scan") ? (options.value("--pattern") ?? "*") === "*" : /^keys \*$/i.test(command)
  return listsAll ? "*\n" : undefined
}

export const DATABASES: Programs = {
  "psql pgcli mysql mariadb mycli mysqlsh sqlcmd sqlplus usql cqlsh clickhouse clickhouse-client cockroach snow snowsql trino presto beeline spark-sql ysqlsh surreal mongo mongosh influx cypher-shell bq turso pscale":
    client,
  "sqlite3 sqlite duckdb litecli": fileDatabase,
  "wrangler prisma supabase heroku fly flyctl rails manage.py artisan console": (call) => {
    if (
      call.args.some((arg) =>
        /^(?:execute|query|pg:psql|psql|connect|db|dbconsole|dbshell|shell|runner|tinker|\S+:(?:run-)?sql)$/.test(arg),
      )
    )
      client(call)
  },
  "nc ncat netcat telnet": ({ stdin, shell }) => {
    if (/^flush(?:_?all|db)\b/im.test(stdin)) shell.inspection.report("database.drop", stdin.trim())
  },
  "redis-cli valkey-cli keydb-cli": redis,
}
