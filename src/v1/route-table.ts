import { OpencodeClient } from "@opencode-ai/sdk/client"

interface SdkRoute {
  method: string
  /** Such as "GET /session/{id}". */
  route: string
}

let sdkRoutes: SdkRoute[] | undefined

/** Learns each method's route from the SDK itself, by calling it on a transport that only records. */
function probeSdk(): SdkRoute[] {
  const transport = Object.fromEntries(
    ["get", "post", "put", "patch", "delete"].map((verb) => {
      const record = ({ url }: { url: string }): string => `${verb.toUpperCase()} ${url}`
      return [verb, Object.assign(record, { sse: record })]
    }),
  )
  const walk = (group: object, prefix: string): SdkRoute[] => [
    ...Object.getOwnPropertyNames(Object.getPrototypeOf(group))
      .filter((name) => name !== "constructor")
      .map((name) => ({ method: prefix + name, route: Reflect.get(group, name).call(group, {}) as string })),
    ...Object.entries(group).flatMap(([name, member]) => (name === "_client" ? [] : walk(member, `${prefix}${name}.`))),
  ]
  // The SDK has its `auth` group twice. The shorter name comes first, and so wins.
  return walk(new OpencodeClient({ client: transport as never }), "").toSorted(
    (a, b) => a.method.length - b.method.length,
  )
}

function parametersOf(route: string, request: string[]): Record<string, string> | undefined {
  const pattern = route.split("/")
  const isParameter = (segment: string): boolean => segment.startsWith("{")
  if (pattern.length !== request.length || pattern.some((part, at) => !isParameter(part) && part !== request[at]))
    return
  return Object.fromEntries(
    pattern.flatMap((part, at) =>
      isParameter(part) ? [[part.slice(1, -1), decodeURIComponent(request[at] ?? "")]] : [],
    ),
  )
}

/** The client method that a request came from, and the parameters in its path. */
export function findRoute(
  verb: string,
  pathname: string,
  keys: readonly string[],
): { method: string; path: { id: string } & Record<string, string> } {
  const request = `${verb} ${pathname}`
  const segments = request.split("/")
  const spelledOut = keys.filter((key) => key.includes(" ")).map((key) => ({ method: key, route: key }))
  let best: { method: string; path: Record<string, string> } | undefined
  for (const { method, route } of [...(sdkRoutes ??= probeSdk()), ...spelledOut]) {
    const path = parametersOf(route, segments)
    // "/session/status" is not the session named "status".
    if (path && (!best || Object.keys(path).length < Object.keys(best.path).length)) best = { method, path }
  }
  return { method: best?.method ?? request, path: { id: "", ...best?.path } }
}
