import { LIMITS } from '@/lib/base/limits'
import { present } from '@/lib/base/text'
import { wallClock } from '@/lib/base/time'
import type { Aliases, Found, Hit, Tally, Target } from './model'

/** Past this many, a day's further sources and hosts share one row. */
const TALLY_ROWS = 300
/** Past this many, further days share one too. The tally is read whenever its triage is. */
const MOST_TALLY_ROWS = 3_000
/** Past this many, further targets are counted without their names. */
const MOST_TARGETS = 3_000
const NAME_CHARACTERS = 255
/** Of a text in a kept row. A longer one ends in an ellipsis. */
const CELL_CHARACTERS = 2_000
/** Every time zone's days begin on a quarter of an hour. */
const QUARTER_MS = 900_000

/** Counts every hit that it is given, and keeps the first rows, with those marked successful before others. */
export class HitCollector {
  private readonly succeeded: Hit[] = []
  private readonly others: Hit[] = []
  private readonly tally = new Map<string, Tally>()
  private readonly targets = new Map<string, Target>()
  private readonly sources = new Set<string>()
  private readonly days = new Map<number, string>()
  private readonly timeZone: string
  private total = 0

  constructor(timeZone: string) {
    this.timeZone = timeZone
  }

  add(hit: Hit, aliases: Aliases = []): void {
    this.total++
    const kept = hit.succeeded ? this.succeeded : this.others
    if (kept.length < LIMITS.searchRows) kept.push(shorten(hit))
    if (hit.source !== null && !this.sources.has(hit.source)) this.sources.add(detach(hit.source))
    for (const row of [this.rowFor(hit), this.targetFor(hit, aliases)]) {
      row.count++
      if (hit.succeeded) row.succeeded++
    }
  }

  /** A device that counted more hits than were read gives its own `total`. */
  result(total = this.total): Found {
    const hits = [...this.succeeded, ...this.others].slice(0, LIMITS.searchRows)
    return {
      hits: hits.sort((a, b) => (a.at ?? '').localeCompare(b.at ?? '')),
      total: Math.max(total, this.total),
      sources: this.sources.size,
      tally: [...this.tally.values()].sort((a, b) => (a.day ?? '').localeCompare(b.day ?? '')),
      targets: [...this.targets.values()],
    }
  }

  private targetFor({ host, target, succeeded }: Hit, aliases: Aliases): Target {
    const given = [...new Set(present([target, ...aliases]))].map((name) => name.slice(0, NAME_CHARACTERS))
    const fits = this.targets.size < MOST_TARGETS * (succeeded ? 2 : 1)
    const names = fits || this.targets.has(JSON.stringify([host, given])) ? given : []
    const key = JSON.stringify([host, names])
    const row = this.targets.get(key) ?? { host, names: names.map(detach), count: 0, succeeded: 0 }
    this.targets.set(key, row)
    return row
  }

  private rowFor({ at, source, host, target, succeeded }: Hit): Tally {
    const [day, where] = [at === null ? null : this.dayOf(at), host ?? target]
    const key = JSON.stringify([day, source, where])
    // A success keeps its source and host long after the rows have run out for attempts.
    const fits = this.tally.has(key) || this.tally.size < TALLY_ROWS * (succeeded ? 2 : 1)
    const restDay = this.tally.has(String(day)) || this.tally.size < MOST_TALLY_ROWS ? day : null
    const placed = fits ? key : String(restDay)
    let row = this.tally.get(placed)
    if (!row) {
      const names = fits
        ? { day, source: cut(source, NAME_CHARACTERS), host: cut(where, NAME_CHARACTERS) }
        : { day: restDay, source: null, host: null, rest: true }
      row = { ...names, count: 0, succeeded: 0 }
      this.tally.set(placed, row)
    }
    return row
  }

  private dayOf(at: string): string {
    const quarter = Math.floor(Date.parse(at) / QUARTER_MS)
    const day = this.days.get(quarter) ?? wallClock(new Date(at), this.timeZone).slice(0, 10)
    this.days.set(quarter, day)
    return day
  }
}

function shorten(hit: Hit): Hit {
  const [source, target, request] = [cut(hit.source), cut(hit.target), cut(hit.request)]
  return { ...hit, source, target, request, rule: cut(hit.rule) ?? '' }
}

function cut(text: string | null, most = CELL_CHARACTERS): string | null {
  return text && detach(text.length > most ? `${text.slice(0, most)}…` : text)
}

/** A slice of a string keeps the whole alive, and here the whole is a chunk of a very large file. */
function detach(text: string): string {
  return structuredClone(text)
}
