import { createHash } from 'node:crypto'

const ALLOWED = /^[A-Za-z0-9_-]{1,64}$/

/** Providers take only letters, digits, `_` and `-` in a tool's name. */
export class ToolNames {
  private readonly ours = new Map<string, string>()

  constructor(names: readonly string[]) {
    // Names that need no change go first, so that no other takes their place.
    for (const name of [...names.filter((each) => ALLOWED.test(each)), ...names]) this.toWire(name)
  }

  toWire(name: string): string {
    const plain = name.replace(/[^A-Za-z0-9_-]/g, '_')
    const wire =
      ALLOWED.test(plain) && (this.ours.get(plain) ?? name) === name
        ? plain
        : `${plain.slice(0, 55)}_${createHash('sha256').update(name).digest('hex').slice(0, 8)}`
    this.ours.set(wire, name)
    return wire
  }

  /** A name that was never offered comes back as it is. */
  fromWire(wire: string): string {
    return this.ours.get(wire) ?? wire
  }
}
