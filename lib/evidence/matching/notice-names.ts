import { fold, sentences } from '@/lib/base/text'
import type { Claim } from '@/lib/evidence/model/claim'
import type { Component, Match } from '@/lib/evidence/model/component'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import { listBounds, listFixes } from './bounds'
import { byVersion } from './decide-version'
import { isDistinctive, isTelling, type Name, namesOf, stem, wordsOf } from './identity/name'
import { relate } from './identity/relate'
import { SERVERS } from './identity/vocabulary'
import { listedRelease } from './reasons'
import { remembered } from './remembered'
import { toSpans } from './text/branches'
import { isSameProduct } from './text/product-names'
import { quotingFinder } from './text/quoted'
import { continues } from './versions/generic'
import { versionOf } from './versions/place'

// A notice and a ledger seldom spell a product alike. One adds its maker, its platform or what kind of thing it is.

/** These say where a product runs or what it is, and make no other product of it. */
const DESCRIPTIONS = new Set(
  `for windows window win mac macos linux unix android ios series router switch firewall gateway appliance ssl vpn
  oa erp crm cms wordpress data center`.split(/\s+/),
)

/**
 * Calls a component affected where its name is one of a notice's with only such words added or left out. A name
 * that is not the same never clears.
 */
export function byNoticeNames(claims: Claim[], facts: TypedFacts): (component: Component) => Match | null {
  const ranged = claims.filter(({ source, affected }) => source === 'typed' && toSpans(affected).length > 0)
  const said = new Set(wordsOf([facts.name, facts.product, facts.versions].join(' ')).map(singular))
  const findQuoting = quotingFinder(facts)
  const listDeciders = remembered((written) =>
    ranged.some(({ name }) => isSameProduct(name, written))
      ? []
      : ranged
          .filter((claim) =>
            listPlainerNames(claim).some((listed) =>
              namesOf(written, null).some(
                (own) => relate(own, listed) === 'same' || isKin(own, listed, said),
              ),
            ),
          )
          .map((claim) => ({
            claim,
            decide: byVersion({ relation: 'same', claim, claims: [claim], otherLines: [], similar: [] }, ''),
          })),
  )
  return (component) => {
    // A package's name is exact.
    if (!facts.unread || !component.product || component.purl || component.doubt || component.banner)
      return null
    const line = findQuoting(component.product, component.version ?? '')
    if (line) return { status: 'affected', reason: listedRelease(line) }
    const start = ranged.find(
      (claim) =>
        isSameProduct(claim.name, component.product ?? '') && isUnpatched(component.version ?? '', claim),
    )
    if (start) return { status: 'affected', reason: listedRelease(`${start.name} ${component.version}`) }
    for (const { claim, decide } of listDeciders([component.vendor, component.product].join(' ').trim())) {
      const { status, reason } = decide(component)
      const [own, listed] = [fold(component.product), fold(claim.name)]
      const taken = {
        en: `${own} was taken for the notice’s ${listed}.`,
        zh: `已将${own}视为通知中的${listed}。`,
      }
      if (status === 'affected') return { status, reason: sentences(taken, reason) }
    }
    return null
  }
}

/** The release that a notice's fix is an update of: 8.2 for 8.2p8, and 2.4.6 for 2.4.6.1. A build is no update. */
function isUnpatched(written: string, { affected }: Claim): boolean {
  const version = versionOf(written)
  return listFixes(affected).some((each) => {
    const fix = versionOf(each)
    if (!version || !fix || version.isBranch || !continues(fix, version)) return false
    const { length } = version.numbers
    return fix.numbers.length === length || (length > 2 && Number(version.numbers.at(-1)) < 100)
  })
}

/** Its name, and that without its company, a description in the other script, or the number of its versions. */
function listPlainerNames({ name, affected }: Claim): Name[] {
  const majors = listBounds(affected).map((version) => version.split('.')[0])
  const plainer = name
    .replace(/^.{2,24}公司[ -]?/, '')
    .replace(/(?<=^[A-Za-z][ -~]{3,60})(?!.*(?:插件|组件|模块))\p{sc=Han}{2,10}$/u, '')
    .replace(/(?<=\p{sc=Han}{2}(?:系统|平台|软件)|\p{sc=Han}(?:OA|ERP|CRM)) ?[A-Za-z][\w.]{4,40}$/u, '')
    .replace(/(?<=[a-z]{3} ?)(?:\d\d?|20\d\d)$/i, (number) => (majors.includes(number) ? '' : number))
    .replace(/(?<=^macOS) (?:Big Sur|[A-Z][a-z]+)$/, '')
  return [name, plainer].flatMap((each) => namesOf(each, null))
}

/** `said` has the words of the flaw's name, products and versions. */
function isKin(own: Name, listed: Name, said: Set<string>): boolean {
  const isRival = own.vendors.length > 0 && listed.vendors.length > 0 && relate(own, listed) !== 'similar'
  if (isRival) return false
  // The maker and the model are enough.
  const [maker, model] = [own.words[0], own.words.at(-1) ?? '']
  if (/[a-z]\d\d/.test(model) && model === listed.words.at(-1) && maker === listed.words[0]) return true
  const [ours, theirs] = [findAdded(own, listed), findAdded(listed, own)]
  const isPlugin = [...own.words, ...listed.words].includes('wordpress')
  const describes = (word: string): boolean => DESCRIPTIONS.has(word) || (isPlugin && word === 'plugin')
  const isSaid = (word: string): boolean => describes(word) || said.has(singular(word))
  if (!ours || !theirs)
    return (
      relate(own, listed) === 'similar' &&
      [own, listed].every(({ words }) => words.every(describes)) &&
      (isShortFor(own.chinese, listed.chinese) ||
        isShortFor(listed.chinese, own.chinese) ||
        (listed.words.length === 0 && listed.chinese === own.chinese))
    )
  // Spring Data Redis is no Redis.
  const isServer = ours.shared.length === 1 && SERVERS.has(ours.shared[0] ?? '')
  // "QX 100系列（QX 110、120）" lists the models of a series.
  const isInSeries = [ours, theirs].every(({ after }) => /^\d{3,4}[a-z]?$/.test(after.join('')))
  return (
    isDistinctive({ ...own, words: ours.shared.filter((word) => !describes(word)), chinese: '' }) &&
    (theirs.before.every(describes) || (!isServer && ours.before.every(describes))) &&
    (ours.before.every(isSaid) || /\d\d/.test(ours.shared.join(''))) &&
    (theirs.after.every(describes) || isInSeries) &&
    ours.after.every(isSaid)
  )
}

function singular(word: string): string {
  return word.length > 4 ? stem(word).replace(/s$/, '') : word
}

/** The words of `name` before and after those that it shares with `other`, which may run them together. */
function findAdded(name: Name, other: Name): Record<'before' | 'shared' | 'after', string[]> | null {
  const runs = (words: string[]): [number, number, string][] =>
    words.flatMap((_, start) =>
      words.slice(start).map((_, more): [number, number, string] => {
        const end = start + more + 1
        return [start, end, stem(words.slice(start, end).map(singular).join(''))]
      }),
    )
  const theirs = new Set(runs(other.words.slice(0, 12)).map(([, , text]) => text))
  const [longest] = runs(name.words.slice(0, 12))
    .filter(([start, end, text]) => theirs.has(text) && name.words.slice(start, end).some(isTelling))
    .sort((a, b) => b[2].length - a[2].length)
  if (!longest) return null
  const [start, end] = longest
  return {
    before: name.words.slice(0, start),
    shared: name.words.slice(start, end),
    after: name.words.slice(end),
  }
}

/** 星桥文档 is short for 星桥电子文档安全. A maker's name alone is not. */
function isShortFor(short: string, long: string): boolean {
  let at = 0
  for (const sign of long) if (sign === short[at]) at++
  return short.length > 2 && at === short.length
}
