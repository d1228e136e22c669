import { present } from '@/lib/base/text'
import { escapeLike } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import type { Snapshot } from '@/lib/report/compose/snapshot'
import { listPublishedProducts } from '@/lib/triage/rules/wording/known'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'

/** What a search finds an edition by: its notice, and each flaw's ids, names and products. */
export function listKeywords({ notice, items }: Snapshot): string {
  const words = items.flatMap(({ flaw, triage }) => [
    ...flaw.ids,
    flaw.name,
    ...(triage
      ? [
          triage.id,
          triage.facts.alias,
          triage.facts.product,
          ...Object.values(vulnerabilityName(triage)),
          ...listPublishedProducts(triage).flatMap(({ vendor, name }) => [vendor, name]),
        ]
      : []),
  ])
  const all = new Set(present([notice.title, notice.number, notice.issuer, ...words]))
  return [...all].join('\n').replaceAll('\0', '').toWellFormed()
}

/** 示数〔2026〕12号 or a part of it, with whichever brackets the keyboard had. */
const NUMBER =
  /^(?<prefix>\D*?)\s*(?:[〔[(【]?(?<year>\d{4})[〕\])】])?\s*(?:第|No\.)?\s*(?:(?<serial>\d{1,5})号?)?$/i

/** Editions with that document number or SHA-256, or with every word among their keywords. */
export function matchSearch(text: string): Prisma.EditionWhereInput[] {
  const has = (word: string) => ({ contains: escapeLike(word), mode: 'insensitive' as const })
  const { prefix, year, serial } = NUMBER.exec(text.normalize('NFKC'))?.groups ?? {}
  const number = {
    ...(prefix && { numberPrefix: has(prefix) }),
    ...(year && { numberYear: Number(year) }),
    ...(serial && { numberSerial: Number(serial) }),
  }
  return [
    { AND: text.split(/\s+/).map((word) => ({ keywords: has(word) })) },
    { sha256: text.toLowerCase() },
    ...(prefix || year || serial ? [number] : []),
  ]
}
