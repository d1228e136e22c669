/** A place in a list. It keeps its identity while its item is replaced. */
export interface Slot<Item> {
  item: Item
  removed: boolean
}

/** An ordered list whose items are found, replaced and removed by key, without walking it. */
export class KeyedList<Item> {
  private slots: Slot<Item>[]
  private removals = 0
  /** Built at the first search: most edits, such as a keystroke, never look at the edges. */
  private byKey: Map<string, Set<Slot<Item>>> | null = null
  private readonly keysOf: (item: Item) => string[]
  /** The array to hand out, until something changes. */
  private current: Item[] | null

  constructor(items: Item[], keysOf: (item: Item) => string[]) {
    this.keysOf = keysOf
    this.slots = items.map((item) => ({ item, removed: false }))
    this.current = items
  }

  items(): Item[] {
    this.current ??= this.all().map(({ item }) => item)
    return this.current
  }

  all(): Slot<Item>[] {
    if (this.removals > 0) this.slots = this.slots.filter(({ removed }) => !removed)
    this.removals = 0
    return this.slots
  }

  /** In the list's order if `ordered`, which costs a walk when there are several. */
  find(key: string, ordered = false): Slot<Item>[] {
    if (!this.byKey) {
      this.byKey = new Map()
      for (const slot of this.all()) this.file(slot)
    }
    const found = this.byKey.get(key) ?? new Set()
    return ordered && found.size > 1 ? this.all().filter((slot) => found.has(slot)) : [...found]
  }

  insert(item: Item, index?: number): Slot<Item> {
    const slot = { item, removed: false }
    if (index === undefined) this.slots.push(slot)
    else this.all().splice(index, 0, slot)
    this.file(slot)
    this.current = null
    return slot
  }

  replace(slot: Slot<Item>, item: Item): void {
    this.unfile(slot)
    slot.item = item
    this.file(slot)
    this.current = null
  }

  remove(slot: Slot<Item>): void {
    this.unfile(slot)
    slot.removed = true
    this.removals++
    this.current = null
  }

  private file(slot: Slot<Item>): void {
    const { byKey } = this
    if (!byKey) return
    for (const key of this.keysOf(slot.item)) byKey.set(key, (byKey.get(key) ?? new Set()).add(slot))
  }

  private unfile(slot: Slot<Item>): void {
    for (const key of this.keysOf(slot.item)) this.byKey?.get(key)?.delete(slot)
  }
}

const WORD = /[\p{L}\p{N}_]+/gu

/** Which items hold which words, so that each rename in a batch reads only what may refer to its node. */
export class Mentions<Item> {
  private readonly byWord = new Map<string, Set<Slot<Item>>>()
  private readonly everything = new Set<Slot<Item>>()

  constructor(slots: Slot<Item>[]) {
    for (const slot of slots) this.add(slot)
  }

  /** Words that an item has lost stay listed, which only makes it a needless candidate. */
  add(slot: Slot<Item>): void {
    this.everything.add(slot)
    const values: unknown[] = [slot.item]
    for (const value of values) {
      if (typeof value === 'string') {
        for (const word of value.match(WORD) ?? []) {
          this.byWord.set(word, (this.byWord.get(word) ?? new Set()).add(slot))
        }
      } else if (typeof value === 'object' && value !== null) {
        for (const [key, inner] of Object.entries(value)) values.push(key, inner)
      }
    }
  }

  candidatesFor(name: string): Slot<Item>[] {
    const rarest = (name.match(WORD) ?? [])
      .map((word) => this.byWord.get(word) ?? new Set<Slot<Item>>())
      .reduce((a, b) => (b.size < a.size ? b : a), this.everything)
    return [...rarest].filter(({ removed }) => !removed)
  }
}
