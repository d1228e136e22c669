import { groupBy } from '@/lib/base/groups'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { isIp } from '@/lib/base/tables/cells'
import { tooManyComponents } from '@/lib/base/tables/sheet'
import { remembered } from '@/lib/evidence/matching/remembered'
import type { Component } from '@/lib/evidence/model/component'
import { unitKey } from '@/lib/evidence/model/unit-names'
import type { InventorySummary, UnreadRows } from './model'

export type Entry = Pick<Component, 'host' | 'place'> & Partial<Component>

const PLACES_NAMED = 5

export const ONLY_FINDINGS: Phrase = {
  en: 'A scanner’s report lists what it found, not everything that is installed. Software that is missing here may still be there.',
  zh: '扫描报告只列出扫描发现的内容，并非全部已安装软件。未列出的软件仍可能存在。',
}

/** Collects what a reader finds in one file, and what it has to say about it. */
export class Listing {
  readonly components: Component[] = []
  takenAt: string | null = null
  private readonly general = new Map<string, Phrase>()
  private readonly noted = new Map<Phrase, string[]>()
  private readonly skipped = new Map<Phrase, string[]>()
  private readonly reported = new Map<string, Component>()

  /** `label` stands in for the host where the file names none. */
  constructor(readonly label: string) {}

  add(entry: Entry): Component {
    if (this.components.length >= LIMITS.inventoryComponents) throw tooManyComponents()
    const component: Component = {
      host: entry.host,
      ip: entry.ip ?? (isIp(entry.host) ? entry.host : null),
      vendor: entry.vendor ?? null,
      product: entry.product ?? null,
      version: entry.version ?? null,
      doubt: entry.doubt ?? null,
      purl: entry.purl ?? null,
      cpe: entry.cpe ?? null,
      ...(entry.source && { source: entry.source }),
      banner: entry.banner ?? false,
      findings: [...new Set(entry.findings)],
      exposure: entry.exposure ?? 'unknown',
      criticality: entry.criticality ?? null,
      owner: entry.owner ?? null,
      ...(entry.unit && { unit: entry.unit }),
      ...(entry.system && { system: entry.system }),
      ...(entry.details && { details: entry.details }),
      place: entry.place,
    }
    this.components.push(component)
    return component
  }

  /** A scanner repeats a package for each of its findings, and a service for each port. */
  merge(entry: Entry): void {
    const key = JSON.stringify([entry.host, entry.ip, entry.product, entry.version, entry.purl])
    const known = this.reported.get(key)
    if (!known) return void this.reported.set(key, this.add(entry))
    if (entry.source) known.source ??= entry.source
    for (const id of entry.findings ?? []) if (!known.findings.includes(id)) known.findings.push(id)
  }

  /** A scan's results each have a time, of which the latest counts. */
  noteTime(iso: string | null): void {
    if (iso && iso > (this.takenAt ?? '')) this.takenAt = iso
  }

  warn(warning: Phrase): void {
    this.general.set(warning.en, warning)
  }

  /** A warning that names the places it holds for. They are grouped by the identity of `remark`. */
  note(remark: Phrase, place: string): void {
    addPlace(this.noted, remark, place)
  }

  unread(reason: Phrase, place: string): void {
    addPlace(this.skipped, reason, place)
  }

  get hosts(): number {
    return [...this.byUnit().values()].reduce((sum, listed) => sum + countHosts(listed), 0)
  }

  /** Each under its first spelling. */
  get units(): InventorySummary['units'] {
    return [...this.byUnit().values()].flatMap((listed) =>
      listed[0]?.unit ? [{ name: listed[0].unit, hosts: countHosts(listed) }] : [],
    )
  }

  private byUnit(): Map<string, Component[]> {
    const keyOf = remembered(unitKey)
    return groupBy(this.components, ({ unit = '' }) => keyOf(unit))
  }

  get unreadRows(): UnreadRows[] {
    return [...this.skipped].map(([reason, places]) => ({ reason, places }))
  }

  get unreadCount(): number {
    return this.unreadRows.reduce((sum, { places }) => sum + places.length, 0)
  }

  get warnings(): Phrase[] {
    const unread = this.unreadRows.map(({ reason, places }) =>
      withPlaces(
        { en: `Not read, so never matched: ${reason.en}`, zh: `未能读取，不参与比对：${reason.zh}` },
        places,
      ),
    )
    const noted = [...this.noted].map(([remark, places]) => withPlaces(remark, places))
    return [...unread, ...this.general.values(), ...noted]
  }
}

/** A system's name stands in for those of its hosts, which then differ by their addresses. */
function countHosts(components: Component[]): number {
  return new Set(components.map(({ host, ip, system }) => (host === system && ip ? ip : host))).size
}

function addPlace(groups: Map<Phrase, string[]>, phrase: Phrase, place: string): void {
  const places = groups.get(phrase)
  if (!places) groups.set(phrase, [place])
  else if (places.at(-1) !== place) places.push(place)
}

function withPlaces({ en, zh }: Phrase, places: string[]): Phrase {
  const named = places.slice(0, PLACES_NAMED)
  const more = places.length > named.length ? '…' : ''
  return {
    en: `${en} (${places.length} ${places.length === 1 ? 'row' : 'rows'}: ${named.join(', ')}${more})`,
    zh: `${zh}（共 ${places.length} 行：${named.join('、')}${more}）`,
  }
}
