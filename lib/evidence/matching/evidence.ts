import { type Phrase, verbatim } from '@/lib/base/language'
import { fold } from '@/lib/base/text'
import type { Claim } from '@/lib/evidence/model/claim'
import type { Passage } from '@/lib/evidence/model/passage'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { Intelligence, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'
import type { Identity } from './identity/identity'
import { isTelling, keysOfName, type Name, nameOf, stem, wordsOf } from './identity/name'
import { isLibrary } from './identity/package'
import { relate } from './identity/relate'
import { findUnsettled } from './text/unsettled'
import { claimsOfTyped } from './typed-claims'

const QUOTED = 160

/** Everything that components are held against. */
export interface Evidence {
  claims: Claim[]
  /** Products that these name are unknown, for `reason`. */
  hints: { mentions: Mentions; reason: Phrase }[]
  /** No source lists a product, so the record's prose may show which library the flaw is in. */
  readsProse: boolean
  /** What the notice says beyond the claims. */
  unsettled: Passage[]
  isRejected: boolean
  caveat: Phrase | null
}

export function gatherEvidence(intelligence: Intelligence | null, facts: TypedFacts): Evidence {
  const record = intelligence?.record ?? null
  const isRejected = record?.state === 'REJECTED'
  const stored = intelligence?.claims?.length ? intelligence.claims : claimsOfStored(record)
  const sourced = stored.filter((claim) => !isRejected || claim.record !== record.id)
  const own = sourced.filter(
    (claim) => claim.source === sourced[0]?.source && !claim.within && !claim.distribution,
  )
  const typed = claimsOfTyped(facts, [...new Set(own.map((claim) => claim.name))])
  const whole = [...new Map([...sourced, ...typed].map((claim) => [JSON.stringify(claim), claim])).values()]
  const unsettled = findUnsettled(
    facts.unread ?? [],
    whole.filter((claim) => !claim.distribution && !claim.within),
  )
  const claims = unsettled.length > 0 ? whole.map((claim) => withDoubt(claim, unsettled)) : whole

  const hints: Evidence['hints'] = []
  const hint = (text: string | null | undefined, isFlawName: boolean, reason: Phrase): void => {
    if (text) hints.push({ mentions: readMentions(text, isFlawName), reason })
  }
  // A listing may cite the wrong CVE, and an enricher or a distribution may name only what it ships.
  const isNamed = sourced.some(
    (claim) =>
      claim.source === 'cna' ||
      (claim.source !== 'adp' && claim.record === record?.id) ||
      (claim.source === 'osv' && !claim.distribution),
  )
  if (record && !isRejected && !isNamed) {
    const reason = {
      en: `The record ${record.id} names no product, but its description mentions this one. Check the version against the vendor's advisory.`,
      zh: `${record.id}的记录未列出产品，但其描述提到了该产品，需对照厂商公告核对版本。`,
    }
    hint([record.title, record.description].filter(Boolean).join(' '), false, reason)
  }
  const kev = intelligence?.kevEntry
  if (kev && !isRejected && !isNamed) {
    const name = fold(`${kev.vendor} ${kev.product}`)
    hint(name, true, {
      en: `The KEV catalog names ${name} but no versions. Check them.`,
      zh: `KEV目录列出了${name}，但未给出版本，需核对。`,
    })
  }
  // Ranges that are still in doubt may be about another product than the name is.
  if (claims.length === 0 || (sourced.length === 0 && !facts.product && unsettled.length > 0)) {
    const reason = {
      en: "The flaw's name mentions this product, but there are no affected versions to compare. Check with the vendor.",
      zh: '漏洞名称提到了该产品，但没有可比对的受影响版本，需核对。',
    }
    hint(facts.name, true, reason)
  }
  const readsProse = hints.length > 0 && !isRejected
  for (const { text, marks } of unsettled) {
    if (marks.every(({ sense }) => sense === 'named' || sense === 'fixed')) continue
    const quoted = quote({ text, marks })
    hint(quoted, false, {
      en: `The notice mentions this product where it was not read whole: “${quoted}”`,
      zh: `通知中未能完整读取的内容提到了该产品：“${quoted}”`,
    })
  }
  return { claims, hints, readsProse, unsettled, isRejected, caveat: caveatOf(record, claims) }
}

function quote({ text, marks }: Passage): string {
  const start = Math.max((marks[0]?.at ?? 0) - QUOTED / 2, 0)
  return fold(text.slice(start, start + QUOTED))
}

/** A distribution's word on its own build does not depend on the notice. */
function withDoubt(claim: Claim, [first, ...rest]: Passage[]): Claim {
  if (claim.distribution || !first) return claim
  const words = quote(first)
  const more =
    rest.length > 0 ? { en: ` (and ${rest.length} more)`, zh: `（另有${rest.length}处）` } : verbatim('')
  const incomplete = {
    en: `The notice was not read whole, so this host cannot be ruled out until this is settled${more.en}: ${first.note?.en ?? `“${words}”`}`,
    zh: `通知未能完整读取，核对前不能排除该主机${more.zh}：${first.note?.zh ?? `“${words}”`}`,
  }
  // Every version that is not affected then has this one reason.
  return claim.source === 'typed'
    ? { ...claim, undecided: [], others: 'unaffected', incomplete }
    : { incomplete, ...claim }
}

/** Triages from before claims were stored have only the record's products. */
function claimsOfStored(record: VulnerabilityRecord | null): Claim[] {
  return (record?.products ?? []).map(({ vendor, name, ranges, unaffected, othersAffected }) => ({
    source: 'cna',
    record: record?.id ?? '',
    vendor,
    name,
    affected: ranges,
    unaffected,
    others: othersAffected ? 'affected' : 'unknown',
  }))
}

function caveatOf(record: VulnerabilityRecord | null, claims: Claim[]): Phrase | null {
  if (record?.state === 'REJECTED') {
    return {
      en: `${record.id} was rejected or withdrawn, so no finding rests on it.`,
      zh: `${record.id}已被撤销，不以该记录判定任何主机。`,
    }
  }
  if (claims.length > 0) return null
  const lead =
    record?.state === 'PUBLISHED'
      ? { en: `The record ${record.id} names no product`, zh: `${record.id}的记录未列出产品` }
      : { en: 'There is no record to match against', zh: '没有可用的漏洞记录' }
  return {
    en: `${lead.en}, so a host that is not listed may still be affected. Enter the affected product and versions.`,
    zh: `${lead.zh}，未匹配到主机不代表不受影响。请填写受影响的产品和版本。`,
  }
}

/** Prose that names products without listing them: a description, or the name of a flaw. */
export interface Mentions {
  keys: string[]
  includes(identity: Identity): boolean
}

const LONGEST = 4000
const WEAKNESS =
  /(sql|命令|代码|模板)?注入|远程|任意|未授权|未经|反序列化|文件(上传|读取|包含)|信息泄[露漏]|权限|身份|认证|越权|目录|路径|跨站|拒绝服务|缓冲区|前台|后台|存在|漏洞|\b(sql injection|remote code|rce|xss|ssrf|xxe|vulnerability)\b/i
/** A word that is written like a name, or that stands where a name would. */
const NAME_LIKE =
  /[\w.+-]*[A-Z][\w.+-]*|[a-z]+[\d_-][\w.+-]*|[\w.+-]+(?= +(?:v?\d|before|through|prior|versions?|package|library|module|plugin|kernel|up to))|(?<=\b(?:in|package|library|module) )[\w.+-]+/g
const PLAIN_ENGLISH = new Set(
  'this that these there it is when if as at an issue was note some certain multiple before through versions affected'.split(
    ' ',
  ),
)

function readMentions(written: string, isFlawName: boolean): Mentions {
  const text = written.slice(0, LONGEST).normalize('NFKC')
  const all = wordsOf(text)
  const names = new Set(
    (isFlawName || /\p{sc=Han}/u.test(text) ? all : wordsOf(text.match(NAME_LIKE)?.join(' ') ?? ''))
      .filter((word) => isTelling(word) && !PLAIN_ENGLISH.has(word))
      .map(stem),
  )
  // Two words may be written as one, and "Linux kernel" or "Apache HTTP Server" has a shorter name.
  const phrases = all.flatMap((_, index) =>
    [1, 2, 3].flatMap((length) => {
      const words = all.slice(index, index + length)
      const joined = nameOf(words.join(' '), null).words.join('')
      return words.includes(joined) ? [] : [stem(joined)]
    }),
  )
  const chinese = all.filter((word) => /\p{sc=Han}/u.test(word)).join(' ')
  const lead = isFlawName ? nameOf(text.split(WEAKNESS)[0] ?? '', null) : null
  const terms = new Set([...names, ...phrases.filter(isTelling)])

  const isMentioned = ({ words, chinese: own }: Name, isPackage: boolean): boolean => {
    const first = words.find(isTelling)
    if (terms.has(stem(words.join(''))) || (own.length > 1 && chinese.includes(own))) return true
    if (first?.endsWith('bsd') && terms.has('bsd')) return true
    return first !== undefined && names.has(stem(first)) && (!isPackage || first === words[0])
  }
  return {
    keys: [
      ...terms,
      ...keysOfName({ words: [], chinese, vendors: [] }),
      ...(lead ? [...keysOfName(lead), ...lead.vendors] : []),
    ],
    includes: (identity) =>
      identity.names.some(
        (name) =>
          (lead && relate(name, lead) !== null) || isMentioned(name, isLibrary(identity.package?.ecosystem)),
      ),
  }
}
