import type { Command } from "commander"
import { checkUpdates } from "../../manage/updates.ts"
import { defineUpdates } from "../managing.ts"

export function define(command: Command): void {
  defineUpdates(command, checkUpdates)
}
