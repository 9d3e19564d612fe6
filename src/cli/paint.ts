import { styleText } from "node:util"
import { isTerminal } from "./output.ts"

const { FORCE_COLOR, NO_COLOR } = process.env
const colours = FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal && !NO_COLOR

/** Styles text for standard output, where that is a terminal that wants it. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return colours ? styleText(style, text, { validateStream: false }) : text
}
