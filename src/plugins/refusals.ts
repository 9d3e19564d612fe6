// A hook that throws ends the call, and earlier hooks hear of it only through an event, some time later.
// The built-ins tell each other at once, so that a kill in between loses nothing.
const listeners = new WeakMap<object, (message: string) => void>()

/** `call` is the event of an `execute.before` hook. */
export const whenRefused = (call: object, listener: (message: string) => void): void =>
  void listeners.set(call, listener)

export function refuse(call: object, message: string): never {
  listeners.get(call)?.(message)
  throw new Error(message)
}
