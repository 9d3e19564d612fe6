import os from "node:os"
import type { LogLevel, Toast } from "../../../contract/reporter.ts"
import { opencodeFolder } from "../../../load/places.ts"
import type { ClientCall, Routes } from "../../../v1/client.ts"
import type { Bridge } from "../bridge.ts"
import { projectOf } from "../input.ts"

interface LogLine {
  service?: string
  level?: LogLevel
  message?: string
  extra?: Record<string, unknown>
}

export function appRoutes(bridge: Bridge): Routes {
  const { ctx, reporter, directory, worktree } = bridge

  function toast({ title, message, variant = "info", duration = 5000 }: Partial<Toast>): true {
    if (typeof message !== "string") throw new Error("the body has no message")
    const shown = { title, message, variant, duration }
    reporter.toast(shown)
    bridge.publish("tui.toast.show", shown)
    return true
  }

  return {
    "app.log"({ plugin, body: { service = plugin, level = "info", message, extra } }: ClientCall<LogLine>) {
      if (typeof message !== "string") throw new Error("the body has no message")
      reporter.log(["debug", "warn", "error"].includes(level) ? level : "info", message, { service, ...extra })
      return true
    },
    "tui.showToast": ({ body }: ClientCall<Toast>) => toast(body),
    "tui.publish"({ body }: ClientCall<{ type: string; properties: Toast }>) {
      if (body.type !== "tui.toast.show") throw new Error(`OpenCode 2's TUI takes no ${body.type} from a plugin`)
      return toast(body.properties)
    },
    "project.current": () => projectOf(bridge),
    "path.get": () => ({
      home: os.homedir(),
      state: opencodeFolder("state"),
      config: opencodeFolder("config"),
      worktree,
      directory,
    }),
    "vcs.get": async () => ({ branch: (await ctx.vcs.get()).data.branch.current }),
  }
}
