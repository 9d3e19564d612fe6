/** A map that forgets the entry written longest ago once it holds more than `limit`. */
export class RecentMap<Key, Value> extends Map<Key, Value> {
  readonly #limit: number

  constructor(limit: number) {
    super()
    this.#limit = limit
  }

  override set(key: Key, value: Value): this {
    this.delete(key)
    if (this.size >= this.#limit) this.delete(this.keys().next().value as Key)
    return super.set(key, value)
  }
}
