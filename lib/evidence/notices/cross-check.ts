import type { Phrase } from '@/lib/base/language'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { listBounds } from '@/lib/evidence/matching/bounds'
import { createMatcher } from '@/lib/evidence/matching/matcher'
import { areRelated } from '@/lib/evidence/matching/text/product-names'
import { claimsOfTyped } from '@/lib/evidence/matching/typed-claims'
import { BLANK_COMPONENT, type MatchStatus } from '@/lib/evidence/model/component'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import type { FlawReading, Found, NoticeReading } from './read/reading'

/** A notice of hundreds of flaws is still opened quickly. */
const MOST_FLAWS = 50
const MOST_VERSIONS = 100
const MOST_NAMED = 4

/** Where stored records disagree with what was read. No service is contacted. */
export async function crossCheck({ flaws }: NoticeReading): Promise<Phrase[]> {
  const known = flaws.filter(({ background, ids }) => !background && ids.length > 0)
  const notes: Phrase[] = []
  for (const flaw of known.slice(0, MOST_FLAWS))
    notes.push(...findDisagreements(flaw, await lookUp(flaw.ids[0]?.value ?? '', { storedOnly: true })))
  if (known.length > MOST_FLAWS)
    notes.push({
      en: `Only the first ${MOST_FLAWS} vulnerabilities were compared with stored records.`,
      zh: `仅前 ${MOST_FLAWS} 个漏洞与本地记录作了比对。`,
    })
  return notes
}

export function findDisagreements(flaw: FlawReading, intelligence: Intelligence): Phrase[] {
  const { id, record } = intelligence
  if (record?.state === 'REJECTED')
    return [{ en: `${id} was rejected or withdrawn. Check the id.`, zh: `${id} 已被撤销，请核对编号。` }]
  const recorded = (intelligence.claims ?? []).filter(({ distribution, within }) => !distribution && !within)
  if (recorded.length === 0 || flaw.products.length === 0) return []

  const lines = (list: Found[]): string | null => list.map(({ value }) => value).join('\n') || null
  const { products, versions, unaffected } = flaw
  const read = {
    product: lines(products),
    versions: lines(versions),
    unaffected: lines(unaffected),
    unread: [],
  }
  const ours = createMatcher({ ids: [id], intelligence: null, facts: { ...NO_FACTS, ...read } })
  const theirs = createMatcher({ ids: [id], intelligence, facts: NO_FACTS })
  const typed = claimsOfTyped(read, [])
  const shared = typed.filter(({ name }) => theirs.match({ ...BLANK_COMPONENT, product: name }))
  if (shared.length === 0) {
    // A Chinese name says nothing against an English one.
    const isComparable = typed.some(({ name }) => /[A-Za-z]{3}/.test(name))
    const isKin = recorded.some(({ vendor }) => vendor && typed.some(({ name }) => areRelated(name, vendor)))
    const [named, listed] = [recorded, typed].map((claims) => nameSome(claims.map(({ name }) => name)))
    const note = {
      en: `${id}: the stored record is about ${named}, but the notice was read as ${listed}. Check the id and the product.`,
      zh: `${id}：本地记录涉及 ${named}，而从通知中读出的是 ${listed}。请核对编号和产品。`,
    }
    return isComparable && !isKin ? [note] : []
  }

  // Two lists of ranges that differ do so at an end of one of them.
  const ends = [...new Set([...typed, ...recorded].flatMap(({ affected }) => listBounds(affected)))]
  const cases = [...new Set(shared.map(({ name }) => name))].flatMap((product) =>
    ends
      .filter((version) => !version.includes('*'))
      .slice(0, MOST_VERSIONS)
      .map((version) => {
        const [notice, stored] = [ours, theirs].map(
          ({ match }) => match({ ...BLANK_COMPONENT, product, version })?.status,
        )
        return { text: `${product} ${version}`, notice, stored }
      }),
  )
  const where = (isSo: (notice?: MatchStatus, stored?: MatchStatus) => boolean): string =>
    nameSome(cases.filter(({ notice, stored }) => isSo(notice, stored)).map(({ text }) => text))
  const wider = where((notice, stored) => stored === 'affected' && notice !== 'affected')
  const narrower = where((notice, stored) => stored === 'not_affected' && notice === 'affected')
  const notes = [
    wider &&
      versions.length > 0 && {
        en: `${id}: the stored record also calls ${wider} affected, which the versions read from the notice do not.`,
        zh: `${id}：本地记录将 ${wider} 列为受影响，而从通知中读出的版本未包含。`,
      },
    narrower && {
      en: `${id}: the versions read from the notice include ${narrower}, which the stored record rules out.`,
      zh: `${id}：从通知中读出的版本包含 ${narrower}，而本地记录认为不受影响。`,
    },
  ]
  return notes.flatMap((note) => note || [])
}

function nameSome(all: string[]): string {
  const names = [...new Set(all)]
  return names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ', …' : '')
}
