/** Text is counted in UTF-16 code units. A session with every text at its limit still fits in one frame. */
export const LIMITS = {
  frameBytes: 1024 * 1024,
  id: 200,
  line: 1_000,
  answer: 32_000,
  request: 100_000,
  prompt: 100_000,
  sessions: 1_000,
  connections: 500,
} as const
