import { randomBytes } from "node:crypto"

let sequence = 0

/** An id that sorts by time among OpenCode's own. */
export function newID(prefix: string): string {
  const stamp = BigInt.asUintN(48, BigInt(Date.now()) * 4096n + BigInt(++sequence % 4096))
  return `${prefix}_${stamp.toString(16).padStart(12, "0")}${randomBytes(7).toString("hex")}`
}

export const newMessageID = (): string => newID("msg")
export const newPartID = (): string => newID("prt")
