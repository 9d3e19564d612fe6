import { createHash, generateKeyPairSync, randomBytes } from "node:crypto"
import { readFile, stat } from "node:fs/promises"
import path from "node:path"
import { z } from "zod"
import { userFolder } from "../../platform/folders.ts"

const stored = z.object({
  version: z.literal(1),
  port: z.int().min(0).max(65_535),
  token: z.string().min(32),
  /** The manifest's `key`, from which Chrome makes the extension's id. */
  extensionKey: z.base64(),
})

/** What the hub, the agents and the browser's files have in common. */
export type Pairing = z.infer<typeof stored>

export function petsFolder(): string {
  return path.join(userFolder("data"), "plugspan", "pets")
}

export function pairingFile(folder: string): string {
  return path.join(folder, "pairing.json")
}

export function newPairing(port: number): Pairing {
  const { publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" })
  const extensionKey = publicKey.export({ type: "spki", format: "der" }).toString("base64")
  return { version: 1, port, token: randomBytes(32).toString("base64url"), extensionKey }
}

/** Nothing while no browser is paired. Throws for a file that is damaged or that other users can get at. */
export async function readPairing(folder: string): Promise<Pairing | undefined> {
  const file = pairingFile(folder)
  const unusable = (cause: string): Error => new Error(`${file} ${cause}. Run "plugspan pets --reset" to pair again.`)
  try {
    const [{ mode }, bytes] = await Promise.all([stat(file), readFile(file)])
    if (process.platform !== "win32" && mode & 0o077) throw unusable("is open to other users")
    return stored.parse(JSON.parse(new TextDecoder().decode(bytes)))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined
    // A parser's message could quote the token.
    throw error instanceof SyntaxError || error instanceof z.ZodError ? unusable("is not a version 1 pairing") : error
  }
}

/** An id is the start of the key's SHA-256, written with the letters a to p for the digits 0 to f. */
export function extensionId({ extensionKey }: Pairing): string {
  const digits = createHash("sha256").update(extensionKey, "base64").digest("hex").slice(0, 32)
  return digits.replace(/./g, (digit) => "abcdefghijklmnop".charAt(Number.parseInt(digit, 16)))
}
