import { spawnSync } from "node:child_process"
import { readFileSync, writeFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { afterAll, expect, test } from "vitest"
import { check } from "../../src/plugins/guard/check.ts"
import { Policy } from "../../src/plugins/guard/policy.ts"
import { RULES } from "../../src/plugins/guard/rules/index.ts"
import schema from "../../src/plugins/guard/settings.ts"
import { inspectTool } from "../../src/plugins/guard/tools/own.ts"
import { makeProject } from "./project.ts"

const { home, cwd, remove } = makeProject()
afterAll(remove)

const decide = (settings, tool, input) =>
  check(new Policy(schema.parse(settings), cwd), cwd, (shell) => inspectTool(shell, tool, input))

test.each([
  [{ action: "ask" }, "git reset --hard", "ask"],
  [{ rules: { git: "allow" } }, "git reset --hard", "allow"],
  [{ rules: { git: "allow", "git.discard": "ask" } }, "git reset --hard", "ask"],
  [{ rules: { git: "ask" } }, "git reset --hard; rm -rf ~", "block"],
  [{ deny: [{ command: "npm|pnpm publish !--tag" }] }, "sudo pnpm -r publish", "block"],
  [{ deny: [{ command: "npm|pnpm publish !--tag" }] }, "npm publish --tag next; echo npm publish", "allow"],
  [{ deny: [{ command: "./deploy.sh prod*", action: "ask" }] }, "cd scripts && ../deploy.sh production", "ask"],
  [{ deny: [{ command: "python3 ... --unsafe" }] }, "python3.12 tool.py --unsafe", "block"],
  [{ allow: ["git branch -D agent/*"] }, "cd src && git branch -D agent/one", "allow"],
  [{ allow: ["git branch -D agent/*"] }, "git branch -D agent/one main", "block"],
  [{ allow: ["git branch -D agent/*"] }, "git branch -D agent/one; git stash clear", "block"],
  [{ allow: ["rm -rf ~/.cache/*"] }, "rm -rf ~/.cache/pip", "allow"],
  [{ allow: ["rm -rf ~/.cache/*"] }, "rm -rf ~/.cache/../Documents", "block"],
  [{ allow: ["kubectl --context dev ..."] }, "kubectl --context dev delete ns a", "allow"],
  [{ allow: ["gh auth token"] }, "cd src && gh auth token", "allow"],
  [{ disposable: ["~/projects"] }, "find ~/projects -delete", "allow"],
  [{ disposable: ["~/projects"] }, "rm -rf ~/projects-old", "block"],
  [{ secretFiles: ["*.local.json"] }, "cat src/a.local.json", "block"],
  [{ secretFiles: ["work"] }, "cat work/a", "block"],
  [{ publicFiles: [".env.test"] }, "cat packages/api/.env.test", "allow"],
  [{ publicFiles: ["src/.env"] }, "cat .env", "block"],
])("with %j, `%s` gets %s", (settings, command, verdict) =>
  expect(decide(settings, "shell", { command }).verdict).toBe(verdict),
)

test.each([
  ["read", { path: "~/.ssh/id_rsa" }, "secret.read"],
  ["read", { path: "innocent.txt" }, "secret.read"],
  ["read", { path: ".env.example" }, undefined],
  ["grep", { pattern: ".", path: `${home}/.aws` }, "secret.read"],
  ["grep", { pattern: ".env", include: "*.{ts,json}" }, undefined],
  ["write", { path: ".env.new", content: "A=1" }, undefined],
  ["write", { path: ".git/HEAD", content: "" }, "delete.git"],
  ["write", { path: "run.sh", content: "rm -rf ~" }, undefined],
  ["subagent", { prompt: "never rm -rf ~", command: "rm -rf ~" }, undefined],
  ["fs_read_multiple_files", { paths: ["README.md", ".env"] }, "secret.read"],
  ["fs_get_file_info", { path: ".env" }, undefined],
  ["fs_list_directory", { path: `${home}/.ssh` }, undefined],
  ["fs_deleteFile", { filePath: "~/Documents/a" }, "delete.outside"],
  ["browser_navigate", { url: `file://${cwd}/.env` }, "secret.read"],
  ["pty_spawn", { command: "rm", args: ["-rf", "Documents"], workdir: home }, "delete.outside"],
  ["box_exec", { command: ["git", "reset", "--hard"] }, "git.discard"],
  ["box_exec", { command: ["git", "commit", "-m", "it's rm -rf ~"] }, undefined],
  ["box_exec", { command: "echo 'unclosed" }, "shell.syntax"],
  ["schedule_create", { check: { run: "git clean -fd" } }, "git.clean"],
  ["browser_evaluate", { script: "() => document.title" }, undefined],
  ["notebook_run_python", { code: "import shutil\nshutil.rmtree('/etc')" }, "delete.outside"],
  ["postgres_query", { sql: "DROP TABLE users" }, "database.drop"],
  ["postgres_query", { sql: "SELECT 1" }, undefined],
  ["docs_search", { query: "drop table users" }, undefined],
  ["websearch", { query: "truncate a string in css" }, undefined],
  ["memory_recall", { query: "truncate long titles" }, undefined],
  ["github_delete_repository", { repo: "a/b" }, "cloud.delete"],
  ["local_git_push", { force: true }, "git.force-push"],
  ["local_git_clean", { dryRun: true }, undefined],
  ["mongo_drop-database", { database: "shop" }, "database.drop"],
])("the tool %s with %j breaks %s", (tool, input, rule) => expect(decide({}, tool, input).rule).toBe(rule))

test("plugspan explain shows the verdict under the project's settings", () => {
  const explain = (...args) => {
    const bin = fileURLToPath(new URL("../../bin.cjs", import.meta.url))
    const { status, stdout, stderr } = spawnSync(process.execPath, [bin, "explain", ...args], {
      cwd,
      encoding: "utf8",
      env: { HOME: home },
    })
    return { status, stdout, stderr }
  }
  const guard = { rules: { "git.stash": "ask", "git.stahs": "allow" } }
  writeFileSync(`${cwd}/opencode.json`, JSON.stringify({ plugin: [["plugspan", { guard }]] }))
  expect(explain("git stash drop")).toEqual({
    status: 1,
    stdout: expect.stringMatching(/^ask \(git\.stash\)\nIt deletes stashed work/),
    stderr: expect.stringContaining('"guard.rules.git.stahs" is ignored'),
  })
  expect(JSON.parse(explain("--defaults", "--json", "git stash drop").stdout)).toMatchObject({
    verdict: "block",
    rule: "git.stash",
  })
  expect(explain("--defaults", "--cwd", "dist", "rm -rf *")).toEqual({ status: 0, stdout: "allow\n", stderr: "" })
})

test("the manual lists every rule", () => {
  const manual = readFileSync(new URL("../../docs/guard.md", import.meta.url), "utf8")
  expect(RULES.map(({ id }) => id).filter((id) => !manual.includes(`| \`${id}\` |`))).toEqual([])
})
