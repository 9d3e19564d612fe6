type Tags = HTMLElementTagNameMap

/** Strings become text nodes. Nothing in the browser's code parses markup. */
export function h<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const element = Object.assign(document.createElement(tag), properties)
  element.append(...children)
  return element
}

/** A constructed sheet, which a page's content security policy does not block. */
export function addStyle(root: DocumentOrShadowRoot, css: string): void {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(css)
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet]
}

/** Leaves the same text alone, so that a selection in it survives. Without text the element is hidden. */
export function setText(element: HTMLElement, text = ""): void {
  if (element.textContent !== text) element.textContent = text
  element.toggleAttribute("hidden", text === "")
}

export interface View<Item> {
  element: Element
  update(item: Item): void
}

/** Keeps one view for each item in `parent`. A view that stays is not rebuilt, so it keeps its focus and animation. */
export function keyedList<Item>(
  parent: Element,
  keyOf: (item: Item) => string,
  create: (item: Item) => View<Item>,
): (items: readonly Item[]) => void {
  const views = new Map<string, View<Item>>()
  return (items) => {
    const keys = new Set(items.map(keyOf))
    for (const [key, view] of views) if (!keys.has(key) && views.delete(key)) view.element.remove()
    let next = parent.firstElementChild
    for (const item of items) {
      const view = views.get(keyOf(item)) ?? create(item)
      views.set(keyOf(item), view)
      view.update(item)
      if (view.element === next) next = next.nextElementSibling
      else parent.insertBefore(view.element, next)
    }
  }
}
