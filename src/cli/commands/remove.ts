import type { Command } from "commander"
import { removePlugin } from "../../manage/remove.ts"
import { defineEdit } from "../managing.ts"

export function define(command: Command): void {
  defineEdit(command, "its name, spec, path or id", removePlugin)
}
