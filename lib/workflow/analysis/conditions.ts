/** A condition on yes-or-no variables. Equal conditions are the same number. */
export type Condition = number
export const NEVER: Condition = 0
export const ALWAYS: Condition = 1

/** Also keeps every condition below `RANGE`, so that several pack into one key. */
const WORK_BUDGET = 100_000
const RANGE = 2 ** 17

type Operation = 'and' | 'or' | 'without'

/** Binary decision diagrams with the newest variable on top, so that one more branch costs one more step. */
export class Conditions {
  private readonly variables = [-1, -1]
  private readonly ifNo = [NEVER, ALWAYS]
  private readonly ifYes = [NEVER, ALWAYS]
  private readonly unique = new Map<number, Condition>()
  private readonly results = { and: new Map(), or: new Map(), without: new Map() } as Record<
    Operation,
    Map<number, Condition>
  >
  private work = 0

  /** A variable that nothing depends on yet. */
  fresh(): Condition {
    this.spend()
    return this.make(this.variables.length, NEVER, ALWAYS)
  }

  and(a: Condition, b: Condition): Condition {
    return this.combine('and', a, b)
  }

  without(a: Condition, b: Condition): Condition {
    return this.combine('without', a, b)
  }

  any(conditions: Condition[]): Condition {
    return conditions.reduce((a, b) => this.combine('or', a, b), NEVER)
  }

  /** Values that make the condition hold, whatever the variables left out are. It must not be `NEVER`. */
  example(condition: Condition): Map<Condition, boolean> {
    const values = new Map<Condition, boolean>()
    for (let at = condition; at > ALWAYS; ) {
      const yes = this.ifNo[at] === NEVER
      values.set(this.variables[at] as number, yes)
      at = (yes ? this.ifYes : this.ifNo)[at] as Condition
    }
    return values
  }

  /** Variables that `values` leaves out count as no. */
  holds(condition: Condition, values: Map<Condition, boolean>): boolean {
    let at = condition
    while (at > ALWAYS)
      at = (values.get(this.variables[at] as number) ? this.ifYes : this.ifNo)[at] as Condition
    return at === ALWAYS
  }

  private combine(operation: Operation, a: Condition, b: Condition): Condition {
    const known = shortcut(operation, a, b) ?? this.results[operation].get(a * RANGE + b)
    if (known !== undefined) return known
    this.spend()
    const top = Math.max(this.variables[a] as number, this.variables[b] as number)
    const given = (side: Condition[], at: Condition): Condition =>
      this.variables[at] === top ? (side[at] as Condition) : at
    const no = this.combine(operation, given(this.ifNo, a), given(this.ifNo, b))
    const yes = this.combine(operation, given(this.ifYes, a), given(this.ifYes, b))
    const result = no === yes ? no : this.make(top, no, yes)
    this.results[operation].set(a * RANGE + b, result)
    return result
  }

  private make(variable: number, no: Condition, yes: Condition): Condition {
    const key = (variable * RANGE + no) * RANGE + yes
    const known = this.unique.get(key)
    if (known !== undefined) return known
    this.unique.set(key, this.variables.length)
    this.ifNo.push(no)
    this.ifYes.push(yes)
    return this.variables.push(variable) - 1
  }

  /** Past the budget this throws a `RangeError`, as a full stack does. */
  spend(): void {
    if (++this.work > WORK_BUDGET) throw new RangeError('The work budget is spent.')
  }
}

function shortcut(operation: Operation, a: Condition, b: Condition): Condition | undefined {
  if (operation === 'without') {
    if (a === NEVER || b === ALWAYS || a === b) return NEVER
    return b === NEVER ? a : undefined
  }
  const [neutral, decisive] = operation === 'and' ? [ALWAYS, NEVER] : [NEVER, ALWAYS]
  if (a === decisive || b === decisive) return decisive
  if (a === neutral || a === b) return b
  return b === neutral ? a : undefined
}
