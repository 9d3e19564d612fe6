import type { Command } from "commander"
import { enablePlugin } from "../../manage/switch.ts"
import { BUILTINS } from "../../plugins/index.ts"
import { defineEdit } from "../managing.ts"

export function define(command: Command): void {
  defineEdit(command, `its name, path or id, or a built-in: ${Object.keys(BUILTINS).join(", ")}`, enablePlugin)
}
