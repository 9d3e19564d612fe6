import type { State } from "../protocol/messages.ts"

/** One SVG path in a square of `ART_SIZE`. */
export interface Shape {
  d: string
  fill: string
  stroke: string
}

export const ART_SIZE = 64
export const LINE_WIDTH = 2

const HUES = [18, 42, 95, 160, 198, 228, 270, 335]
const INK = "#33283c"

const oval = (x: number, y: number, rx: number, ry = rx): string =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0Z`

const BODY = "M9 45C9 30 19 23 33 23S57 30 57 45C57 55 48 58 33 58S9 55 9 45Z"
const FEET = oval(23, 58, 5.5, 3.8) + oval(44, 58, 5.5, 3.8)
const PUFF = oval(8, 48, 5)
const CURL = "M12 51C2 51 0 41 4 36C7 33 10 36 8 39C6 43 8 45 12 45Z"

/** For each kind, what stands behind the body in its own colour, and what lies on that in a second one. */
const KINDS = [
  ["M14 34L15 15Q16 12 19 14L31 25ZM52 34L51 15Q50 12 47 14L35 25Z" + CURL, "M18 27V19L25 25ZM48 27V19L41 25Z"],
  [oval(24, 16, 5.5, 14) + oval(42, 16, 5.5, 14) + PUFF, oval(24, 15, 2, 8) + oval(42, 15, 2, 8)],
  [oval(17, 26, 8) + oval(49, 26, 8) + PUFF, oval(17, 26, 3.8) + oval(49, 26, 3.8)],
  ["M33 24V16C25 18 20 14 20 8C28 7 32 10 33 16C34 9 39 5 47 6C47 13 42 17 33 16Z", ""],
  ["M25 25L21 14ZM41 25L45 14Z" + oval(20, 11, 4) + oval(46, 11, 4), oval(20, 11, 1.8) + oval(46, 11, 1.8)],
  ["M14 33L13 22L22 25L24 14L32 21L39 12L43 24L51 21L51 33ZM12 44L1 42Q2 53 15 54Z", ""],
] as const

const SMILE = "M33 46q3 3 6 0"
const FACES: Record<State, { eyes: string; glints: string; lines: string }> = {
  thinking: {
    eyes: oval(27, 41, 2.6, 3.2) + oval(45, 41, 2.6, 3.2),
    glints: oval(28, 39.8, 1) + oval(46, 39.8, 1),
    lines: "M34 47h4",
  },
  waiting: {
    eyes: oval(27, 40, 3.4, 4) + oval(45, 40, 3.4, 4) + oval(36, 48, 2.4, 2.8),
    glints: oval(28.2, 38.5, 1.4) + oval(46.2, 38.5, 1.4),
    lines: "",
  },
  done: { eyes: "", glints: "", lines: `M24 42q3-5 6 0M42 42q3-5 6 0${SMILE}` },
}

/** A pet, back to front. */
export function shapesOf(look: number, state: State): Shape[] {
  const hue = HUES[look % HUES.length]
  const [behind, inner] = KINDS[Math.floor(look / HUES.length) % KINDS.length] ?? KINDS[0]
  const { eyes, glints, lines } = FACES[state]
  const coat = (d: string, lightness: number): Shape => ({
    d,
    fill: `hsl(${hue} 78% ${lightness}%)`,
    stroke: `hsl(${hue} 42% 32%)`,
  })
  const patch = (d: string, fill: string): Shape => ({ d, fill, stroke: "none" })
  return [
    coat(behind + FEET, 69),
    patch(inner, "#ffd9df"),
    coat(BODY, 78),
    patch(oval(22, 31.5, 4, 2), "#fff8"),
    patch(oval(20.5, 47, 3.6, 2.2) + oval(51, 47, 3.2, 2.2), "#ff6f9166"),
    patch(eyes, INK),
    patch(glints, "#fff"),
    { d: lines, fill: "none", stroke: INK },
  ]
}
