import type { Rule } from "./rule.ts"

export const SECRET_RULES: Rule[] = [
  {
    id: "secret.read",
    why: "would show you the content of a secret file",
    instead:
      "Read its example file, list its names with `cut -d= -f1 FILE`, test for one with `grep -q`, or let the program that needs it load it.",
  },
  {
    id: "secret.copy",
    why: "copies, commits or sends a secret file",
    instead: "Leave the file where it is, and exclude it from archives, commits and uploads.",
  },
  {
    id: "secret.print",
    why: "would show you a credential",
    instead: "Pass it to the program that needs it through a variable or a pipe, without printing it.",
    commands: [
      "gh|glab auth token",
      "gh auth status -t|--show-token",
      "gcloud auth ... print-access-token|print-identity-token",
      "gcloud secrets versions access",
      "az account get-access-token",
      "az keyvault secret show",
      "aws configure get *secret*|*token*",
      "aws configure export-credentials",
      "aws secretsmanager get-secret-value",
      "aws ssm get-parameter* --with-decryption",
      "kubectl|oc config view --raw",
      "kubectl|oc get secret|secrets|secret/* -o|-o*|--output !name|wide",
      "security find-generic-password|find-internet-password -w|-g",
      "gpg --export-secret-keys|--export-secret-subkeys !-o|--output",
      "git credential fill",
      "heroku auth:token",
      "vault kv get",
      "op read",
      "dotenv|dotenv-cli -p",
      "dotenv|dotenvx list|get",
    ],
  },
  {
    id: "secret.overwrite",
    why: "would lose or reveal the values in a secret file",
    instead: "Append with >>, change one line with `sed -i`, or ask the user to edit the file.",
  },
  {
    id: "secret.marker",
    why: "would replace a real secret with the marker that hid it from you",
    instead: "Use the edit tool on the other lines, and leave the line with the marker alone.",
  },
  {
    id: "secret.send",
    why: "sends a secret value over the network",
    instead: "Make the request without it.",
  },
]
