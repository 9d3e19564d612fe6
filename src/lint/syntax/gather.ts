/** `flatMap` for the code that runs for every plugin. V8 runs this loop several times faster than its own. */
export function gather<Item, Result>(
  items: readonly Item[],
  each: (item: Item) => Result | readonly Result[],
): Result[] {
  const results: Result[] = []
  for (let index = 0; index < items.length; index++) {
    const found = each(items[index] as Item)
    if (!Array.isArray(found)) results.push(found as Result)
    else for (let at = 0; at < found.length; at++) results.push(found[at] as Result)
  }
  return results
}

/** The same with no result twice. The results of any one item are taken to differ already. */
export function gatherDistinct<Item, Result>(items: readonly Item[], each: (item: Item) => Result[]): Result[] {
  return items.length === 1 ? each(items[0] as Item) : [...new Set(gather(items, each))]
}
