import { spawn } from "node:child_process"
import type { Notice } from "./notice.ts"

const DEADLINE_MS = 10_000
const POWERSHELL = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command"]

const APPLE_SCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"]
// Windows shows toasts of registered applications only, so this one comes from PowerShell's id.
const WINDOWS_TOAST = [
  "$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
  "$xml = $manager::GetTemplateContent('ToastText02')",
  "$lines = $xml.GetElementsByTagName('text')",
  "$lines.Item(0).InnerText = $env:PLUGSPAN_TITLE",
  "$lines.Item(1).InnerText = $env:PLUGSPAN_MESSAGE",
  "$id = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe'",
  "$manager::CreateToastNotifier($id).Show([Windows.UI.Notifications.ToastNotification]::new($xml))",
].join("; ")

const withoutMarkup = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")

/** The text is an argument or a variable, and never part of a script. */
export function desktopCommand({ title, message }: Notice): string[] {
  if (process.platform === "win32") return [...POWERSHELL, WINDOWS_TOAST]
  if (process.platform === "darwin")
    return ["osascript", ...APPLE_SCRIPT.flatMap((line) => ["-e", line]), "--", title, message]
  // notify-send reads markup and backslash escapes in the body, and neither in the summary.
  return ["notify-send", "--app-name=OpenCode", "--", title, withoutMarkup(message).replaceAll("\\", "\\\\")]
}

/** cmd.exe is avoided, since it reads a variable's value as part of the command. */
export function userCommand(command: string | string[]): string[] {
  if (typeof command !== "string") return command
  return process.platform === "win32" ? [...POWERSHELL, command] : ["/bin/sh", "-c", command]
}

export function run([program = "", ...args]: string[], notice: Notice): Promise<void> {
  const variables = Object.entries(notice).map(([name, value]) => [`PLUGSPAN_${name.toUpperCase()}`, value])
  const env = { ...process.env, ...Object.fromEntries(variables) }
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd: notice.project, env, stdio: "ignore", windowsHide: true })
    const deadline = setTimeout(() => child.kill("SIGKILL"), DEADLINE_MS)
    function settle(failure?: string): void {
      clearTimeout(deadline)
      if (failure) reject(new Error(`${program} ${failure}.`))
      else resolve()
    }
    child.on("error", ({ code }: NodeJS.ErrnoException) =>
      settle(code === "ENOENT" ? "is not installed" : `did not start (${code})`),
    )
    child.on("exit", (code) => settle(code === null ? "did not finish" : code ? `exited with ${code}` : undefined))
  })
}

/** Slack and Mattermost show `text`, and Discord `content`. A title can mention nobody in either. */
export async function post(webhook: string, notice: Notice): Promise<void> {
  const line = `${notice.title}: ${notice.message}`
  const body = { version: 1, ...notice, text: withoutMarkup(line), content: line, allowed_mentions: { parse: [] } }
  // The address is often a secret, so errors name only its host.
  const name = `The webhook at ${new URL(webhook).host}`
  const response = await fetch(webhook, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    redirect: "manual",
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch(() => undefined)
  await response?.body?.cancel()
  if (!response?.ok) throw new Error(response ? `${name} answered ${response.status}.` : `${name} did not answer.`)
}
