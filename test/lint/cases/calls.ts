import { before, PLUGIN, v1Tool, v2, v2Tool } from "../project.ts"
import { EXEC, factory, type Cases } from "./builders.ts"

export const CALLS: Cases = {
  "missing-context": {
    bad: [
      v1Tool("await context.client.session.list(); return 'a'"),
      v1Tool("const { $ } = context; return $`ls`.text()"),
      v2("ctx.client.app.log()"),
    ],
    good: [v1Tool("await client.session.list(); return context.directory"), v2("check(ctx.config?.a)")],
  },
  "undefined-name": {
    bad: [before("await Bus.publish(1)"), "export const P = async () => ({ event: () => client.session.list() })"],
    good: [
      before("await Bus.publish(1)", "const Bus = make()"),
      "class ${}\nexport const P = async () => ({ event: () => $.name })",
    ],
  },
  "client-method": {
    bad: [before("await client.message.list()"), factory('client.registerTool("a", {})')],
    good: [
      before("await client.session.status()"),
      before("await client.question?.reply()"),
      before("await client._client.post({})"),
      before("(await client.session.list()).data.map(f)"),
    ],
  },
  "client-body": {
    bad: [
      before('await client.app.log({ service: "p", level: "info", message: "m" })'),
      before("await client.session.messages({ sessionID: 1 })"),
    ],
    good: [before("await client.app.log({ body })"), before("await client.session.messages({ ...where })")],
  },
  "shell-api": {
    bad: [before("await $`ls`.quiet().exitCode()"), before("await $`ls`.text().trim()")],
    good: [
      before("(await $`ls`.text()).trim(); (await $`ls`).exitCode; $`ls`.text().then(f)"),
      before("(await $`ls`).text().trim()"),
    ],
  },
  "shell-injection": {
    bad: [
      v1Tool("return execSync(`grep ${args.name} .`).toString()", undefined, EXEC),
      v1Tool(
        'const line = "ls " + args.name.trim(); return run(line)',
        undefined,
        `${EXEC}\nconst run = (line) => execSync(line)`,
      ),
      v1Tool("return $`bash -c ${`cat ${args.name}`}`.text()"),
      v1Tool("return $`${{ raw: `cat ${args.name}` }}`.text()"),
      v1Tool('Bun.spawn(["osascript", "-e", `say ${args.name}`]); return ""'),
      v1Tool('Bun.spawn(["pwsh", "-Command", `ls ${args.name}`]); return ""'),
      {
        [PLUGIN]: v1Tool('return run("ls " + args.name)', undefined, 'import { run } from "../lib/run.ts"'),
        ".opencode/lib/run.ts": `${EXEC}\nexport const run = (line) => execSync(line)`,
      },
      before('spawn("sh", ["-c", `cat ${output.args.filePath}`])', EXEC),
      before("await $`sh -c ${`cat ${output.args.filePath}`}`"),
      before("await $`${{ raw: `cat ${JSON.stringify(output.args.filePath)}` }}`"),
    ],
    good: [
      v1Tool("return $`grep ${args.name} ${`${args.name}.txt`}`.text()"),
      v1Tool("return execSync(`head -n ${args.n} a`).toString()", "n: tool.schema.number()", EXEC),
      before(
        'execFile("cat", [`./${output.args.filePath}`]); exec(`echo ${input.sessionID} ${quote(output.args.a)}`)',
        EXEC,
      ),
      before("/a/.exec(`a${output.args.a}`)"),
    ],
  },
  "escaped-command": {
    bad: [before("output.args.command = escape(output.args.command)")],
    good: [before("output.args.command = `timeout 9 sh -c ${quote(output.args.command)}`")],
  },
  "console-output": {
    bad: [before('process.stderr.write("a")'), before("log()", "function log() { console.log(1) }")],
    good: [before("", "function unused() { console.log(1) }"), before("console.log(1)", "const console = logger()")],
  },
  "record-schema": {
    bad: [
      v1Tool("return 'a'", "a: tool.schema.record(tool.schema.string())"),
      v1Tool("return 'a'", "a: z.record(z.string())", "const z = tool.schema"),
    ],
    good: [v1Tool("return 'a'", "a: tool.schema.record(tool.schema.string(), tool.schema.string())")],
  },
  "tool-result": {
    bad: [
      v1Tool("return { files: 3 }"),
      v1Tool("work()"),
      v2Tool('execute: async () => "a"'),
      { ".opencode/tools/count-lines.ts": 'export default { description: "Counts", args: {}, execute: () => 3 }' },
    ],
    good: [
      v1Tool("return { output: 'a' }"),
      v1Tool("return work()"),
      v1Tool("return { ...work() }"),
      v2Tool('execute: async () => ({ content: "a" })'),
    ],
  },
  "ignored-default": {
    bad: [v1Tool("return args.a", 'a: tool.schema.string().default(".").describe("A")')],
    good: [v1Tool('return args.a ?? "."', 'a: tool.schema.string().default(".")')],
  },
  "tool-name": {
    bad: ["gitStatus", "run", "a b"].map((name) => v1Tool("return 'a'").replace("say-hello", name)),
    good: [{ ".opencode/tools/math.ts": 'export const add = { description: "Adds", args: {}, execute: () => "3" }' }],
  },
  "tool-override": {
    bad: [v1Tool("return 'a'").replace("say-hello", "read")],
    good: [v1Tool("return 'a'").replace("say-hello", "shell")],
  },
  "tool-description": {
    bad: [v1Tool("return 'a'").replace("Greets", " ")],
    good: [v1Tool("return 'a'").replace('"Greets"', "TEXT")],
  },
  "unasked-tool": {
    bad: [
      { [PLUGIN]: v2Tool("execute"), "opencode.json": { permission: { "say-*": "ask" } } },
      v2Tool('execute, options: { permission: "edit" }'),
    ],
    good: [v2Tool("execute"), v2Tool('options: { permission: "edit" }, execute: () => ctx.permission.assert({})')],
  },
}
