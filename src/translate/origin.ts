const ORIGIN = Symbol("origin")

/**
 * Notes what a value was translated from, so that translating back can restore what the other generation has no place
 * for. The note survives a spread, and stays out of JSON.
 */
export function withOrigin<Value extends object>(value: Value, origin: object): Value {
  ;(value as Record<symbol, object>)[ORIGIN] = origin
  return value
}

export function originOf<Origin>(value: object): Origin | undefined {
  return (value as Record<symbol, Origin | undefined>)[ORIGIN]
}
