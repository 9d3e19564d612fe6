import fc from "fast-check"
import { forEachChild, parse } from "unbash"
import { expect, test } from "vitest"
import { commandsIn } from "../../src/v2/permission-requests.ts"

const PLAIN = ["a", "'a;b'", '"a|b"', "\\;", "$'\\''", "a#b", "$$", "{a,b}", `'"'`, `"'"`, "in", "'$('", "`run b`"]

const { script } = fc.letrec<Record<"word" | "command" | "script", string>>((tie) => {
  const either = (simplest: fc.Arbitrary<string>, forms: ((word: string, script: string) => string)[]) =>
    fc.oneof({ maxDepth: 3, depthIdentifier: "script" }, simplest, {
      weight: 4,
      arbitrary: fc
        .tuple(fc.constantFrom(...forms), tie("word"), tie("script"))
        .map(([form, ...parts]) => form(...parts)),
    })
  return {
    word: either(fc.constantFrom(...PLAIN), [
      (_, inner) => `$( ${inner})`,
      (_, inner) => `"a $( ${inner})"`,
      (_, inner) => `<( ${inner})`,
      (_, inner) => `$((1 + $( ${inner})))`,
      (word) => `\${X:-a}${word}`,
    ]),
    command: either(
      fc.nat(99).map((n) => `run ${n}`),
      [
        (word) => `run ${word} >f`,
        (word) => `A=${word} run`,
        (_, inner) => `( ${inner})`,
        (_, inner) => `{ ${inner}; }`,
        (_, inner) => `if ${inner}; then run; fi`,
        (word, inner) => `for i in ${word}; do ${inner}; done`,
        (word, inner) => `case ${word} in a|b) ${inner};; (*) run;; esac`,
        (word) => `[[ ${word} == a ]]`,
        (_, inner) => `run # '\n${inner}`,
      ],
    ),
    script: fc
      .tuple(tie("command"), fc.constantFrom("; ", " && ", " | ", "\n"), tie("command"))
      .map((parts) => parts.join("")),
  }
})

function parsedCommands(text: string) {
  const found: string[] = []
  const visit = (node) => {
    if (node.type === "Command" && node.name) found.push(text.slice(node.pos, node.end))
    forEachChild(node, visit)
  }
  visit(parse(text))
  return found
}

test("it finds the commands that a full parser finds", () => {
  fc.assert(
    fc.property(script, (text) => void expect(commandsIn(text).toSorted()).toEqual(parsedCommands(text).toSorted())),
    { seed: 1, numRuns: 300 },
  )
})

test.each([
  ["an open bracket", "echo ok; (hidden"],
  ["an open quote", "echo 'a\nhidden"],
  ["a here-document without its end", "cat <<E\n$(hidden)"],
  ["a here-document that a bracket ends", "echo $(cat <<E\nE); hidden; $(\nE\n)"],
  ["a split operator", 'echo "$\\\n(hidden)"'],
  ["a comment in a regular expression", "[[ a =~ a|#b ]]; if hidden; then [[ a ]]; fi"],
  ["deep nesting", `${"$( ".repeat(5000)}hidden${")".repeat(5000)}`],
  ["brackets that must each be read twice", `${"$((".repeat(30)}hidden${") )".repeat(30)}`],
])("of a script with %s, a hook sees the whole text and each possible command", (_, text) => {
  expect(commandsIn(text)).toEqual(expect.arrayContaining([text, "hidden"]))
})

test.each([
  "t\\\nime \\\n{ hidden; }",
  "coproc name { hidden; }",
  "!(hidden)",
  "a[1<<2]=x\nhidden\n2]=x",
  "echo $$'\\'; hidden #'",
])("the command in %j is found", (text) => void expect(commandsIn(text)).toContain("hidden"))
