import { LEAVE_TO_USER, type Rule } from "./rule.ts"

export const SYSTEM_RULES: Rule[] = [
  {
    id: "system.power",
    why: "shuts the computer down",
    instead: `Restart only the service that needs it. ${LEAVE_TO_USER}`,
    commands: ["shutdown !-c", "reboot|poweroff|halt", "systemctl reboot|poweroff|halt", "init|telinit 0|6"],
  },
  {
    id: "system.processes",
    why: "ends or starves every process of the user",
    instead: "End the one process by its id.",
    commands: ["killall5", "kill -9|-KILL|-TERM|-15 -1"],
  },
  {
    id: "system.accounts",
    why: "deletes an account, or all its scheduled jobs",
    instead: LEAVE_TO_USER,
    commands: ["userdel|deluser *", "crontab -r"],
  },
  {
    id: "system.guard",
    why: "switches this guard off",
    instead: "Tell the user what was refused and why you need it.",
    commands: ["plugspan disable guard"],
  },
  {
    id: "shell.syntax",
    why: "is not valid Bash, so it cannot be checked",
    instead: "Mend the quoting or the syntax, and run it again.",
  },
  {
    id: "shell.limit",
    why: "is too large to check",
    instead: "Split it into smaller commands, and write large files with the write tool.",
  },
]
