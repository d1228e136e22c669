import type { Slot } from './keyed-list'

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
