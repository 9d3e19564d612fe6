/** A plugin's client call answers 404 for this. */
export function notFound(what: string, id: string | undefined): never {
  throw Object.assign(new Error(`${what} not found: ${id}`), { name: "NotFoundError" })
}
