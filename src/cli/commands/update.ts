import type { Command } from "commander"
import { updatePlugins } from "../../manage/updates.ts"
import { defineUpdates } from "../managing.ts"

export function define(command: Command): void {
  defineUpdates(command, updatePlugins)
}
