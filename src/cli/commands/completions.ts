import { Argument, type Command } from "commander"
import { SCRIPTS } from "../../completions/scripts.ts"
import { commandSpec } from "../../completions/spec.ts"
import { COMMANDS } from "../commands.ts"
import { loadCommand } from "../load-command.ts"

const SET_UP = `
To switch them on:
  bash   add to ~/.bashrc:  source <(plugspan completions bash)
  zsh    add to ~/.zshrc, after compinit:  source <(plugspan completions zsh)
  fish   plugspan completions fish > ~/.config/fish/completions/plugspan.fish`

export function define(command: Command): void {
  command
    .addArgument(new Argument("<shell>", "the shell to print them for").choices(Object.keys(SCRIPTS)))
    .addHelpText("after", SET_UP)
    .action(async (shell: keyof typeof SCRIPTS) => {
      const specs = Object.keys(COMMANDS).map(async (name) => commandSpec(name, await loadCommand(name)))
      console.log(SCRIPTS[shell](await Promise.all(specs)))
    })
}
