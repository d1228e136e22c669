import { groupBy } from '@/lib/base/groups'
import { wordOf } from '@/lib/base/tables/cells'
import { present } from '@/lib/base/text'
import { SYNONYMS } from '@/lib/evidence/matching/identity/vocabulary'
import { isSameProduct } from '@/lib/evidence/matching/text/product-names'
import type { Claim } from '@/lib/evidence/model/claim'
import { type FindingAnswer, type Host, type TriageCase, wasAffected } from '../case'
import { listParts } from '../units'
import { affectedIn } from '../verdict/facts'
import { findVendorKey, isSameName, listOwnClaims, listVendors } from './products'
import { isRecalled, type Statement } from './statement'

// The question asks about affected versions, so a bare "no" denies only those. Anything wider takes words.

const DENIALS = [
  /^(?:经\p{sc=Han}{0,4}?(?:查|核实|确认))?(?:[我本](?:单位|公司|中心|部门|[局院校司们厅所]))?(?:均|目前)*(?:(?:从?未|没有?|不)(?:使用|部署|采购|安装|运行|用)过?|无|没有)(?<any>任何)?\s*(?<what>.+)$/u,
  /^(?:we |this unit )?(?:(?:do not|don['’]t|does not|doesn['’]t|never) (?:run|use|have)|(?:runs?|uses?|have|has) no) (?<any>any )?(?<what>.+)$/i,
  /^(?:we |this unit )?(?:runs?|uses?) (?<what>none of (?:them|these(?: products)?))$/i,
]
const THE_PRODUCTS =
  /^((该|此|上述|相关|这些|所涉)(产品|软件|组件|系统|设备)|it|(none of )?(them|(this|that|the|these) (products?|software)|these))$/i
const GOODS = /的?(任何|相关)?(产品|设备|软件)$| (products?|devices?|equipment|software)$/i
const FILLER =
  /^(|经\p{sc=Han}{0,4}(查|核实|确认)|(故|因此)?不(受(该|此)?(漏洞)?影响|涉及(该|此)?(漏洞)?)|(so )?not affected|no)$/iu
const EXCEPTION = /但|除|仅|只|不过|部分|其余|其他|\b(but|except|only|other|apart|besides|however)\b/i
const ANOTHER_THING =
  /不是|并非|无关|同名|重名|名称(相[似近同]|类似)|不同的?(产品|软件)|另一|自研|自行开发|\b(is not|isn['’]t|not the same|different (product|software)|another|unrelated|in-house|namesake)\b/i
const ABOUT_ONE_HOST =
  /版本|补丁|[启停]用|开启|下线|暴露|公网|外网|生产|\b(versions?|patch\w*|enabled|exposed|reachable|affected|vulnerable|used?|running)\b|影响/i

export interface PartStatement extends Statement {
  unitId: string | null
}

/** `changedAt` dates what the host table says, where a row has no date of its own. */
export function listStatements(triage: TriageCase, changedAt: string): PartStatement[] {
  const claims = listOwnClaims(triage)
  if (claims.length === 0) return []
  const products = [
    ...new Map(claims.map((claim) => [`${claim.vendor}\n${claim.name}`, withoutRanges(claim)])).values(),
  ]
  return listParts(triage).flatMap(({ unit, triage: part }) => {
    const [answer] = part.questions.flatMap(({ topic, answer }) => (topic === 'asset' && answer) || [])
    // Until a triage is sent to a unit, the unit's hosts are in the organisation's table.
    const hosts = part.hosts.filter((row) => unit || !row.unit)
    const isDenied = answer?.finding === 'no' && affectedIn(part) === 'no' && !isRecalled(answer.checked)
    const common = {
      unitId: unit?.id ?? null,
      flawId: triage.id,
      names: [],
      words: null,
      by: null,
      at: changedAt,
    }
    return [
      ...(isDenied
        ? readDenial(answer, part, claims, products).map((each) => ({
            ...each,
            by: answer.by,
            isHeadOffice: !unit && Boolean(triage.units?.length),
            at: answer.at,
          }))
        : []),
      ...listDismissedNames(part.hosts, products),
      ...findUse(answer, hosts, products),
    ].map((each) => ({ ...common, ...each }))
  })
}

type Said = Pick<Statement, 'kind' | 'claims'> & Partial<Statement>

function withoutRanges({ source, record, vendor, name, ecosystem }: Claim): Claim {
  return { source, record, vendor, name, ...(ecosystem && { ecosystem }), affected: [], others: 'unknown' }
}

function readDenial(
  answer: FindingAnswer,
  { hosts, facts }: TriageCase,
  claims: Claim[],
  products: Claim[],
): Said[] {
  const { notes, justification, checked } = answer
  const texts = present([notes, justification, checked])
  const sentences = texts.some((text) => EXCEPTION.test(text))
    ? []
    : texts.flatMap((text) => text.split(/[。；;！!\n]|\.(?!\w)/))
  const wide = sentences.flatMap((sentence) => {
    // Another clause may narrow it, as in "in production, we run no FortiOS".
    const [clause, ...more] = sentence
      .split(/[，,]/)
      .map((each) => each.trim())
      .filter((each) => !FILLER.test(each))
    return clause && more.length === 0 ? readClause(clause, products) : []
  })
  if (wide.length > 0) return wide
  // A reason, a condition or an overruled row makes it a "no" about this flaw alone.
  const isPlain = !notes && !justification && !facts.conditions && hosts.every((row) => !row.justification)
  const ranged = claims.filter(({ affected }) => affected.length > 0)
  return isPlain && ranged.length > 0 ? [{ kind: 'versions', claims: ranged, words: checked }] : []
}

function readClause(words: string, products: Claim[]): Said[] {
  const { what, any } = DENIALS.map((denial) => denial.exec(words)?.groups).find(Boolean) ?? {}
  if (!what) return []
  if (THE_PRODUCTS.test(what)) return [{ kind: 'product', claims: products, words }]
  const name = what.replace(GOODS, '').trim()
  const named = products.filter((claim) =>
    [what, name].some((each) => isSameName({ name: each, vendor: null }, claim)),
  )
  if (named.length > 0) return [{ kind: 'product', claims: named, words }]
  const made = products.filter((claim) => listVendors(claim).includes(findVendorKey(name)))
  // "No Apache" and "no Oracle" are said of a web server and a database.
  const isAlsoProduct =
    SYNONYMS.has(wordOf(name)) || /^(oracle|vmware|sap|f5|elastic|redhat)$/.test(findVendorKey(name))
  const isVendorWide = made.length > 0 && (!isAlsoProduct || any || name !== what)
  return isVendorWide ? [{ kind: 'vendor', claims: made, names: [name], words }] : []
}

/** Matching could not tell what the row's product is, and its name is not one of the flaw's. */
export function isDoubtfulName({ product, match }: Host, claims: Claim[]): boolean {
  if (!product || match?.status !== 'unknown' || match.holds) return false
  return !claims.some(({ name }) => isSameProduct(name, product))
}

/** Every row of that name has to be dismissed, for a reason that is about the name. */
function listDismissedNames(hosts: Host[], products: Claim[]): Said[] {
  const isDismissed = ({ status, justification: words }: Host): boolean =>
    status === 'not_affected' &&
    ANOTHER_THING.test(words ?? '') &&
    !ABOUT_ONE_HOST.test(words ?? '') &&
    !isRecalled(words)
  const doubtful = hosts.filter((row) => isDoubtfulName(row, products))
  return [...groupBy(doubtful, ({ product }) => product ?? '')]
    .filter(([, rows]) => rows.every(isDismissed))
    .map(([name, [first]]) => ({
      kind: 'name',
      claims: products,
      names: [name],
      words: first?.justification ?? null,
    }))
}

/** An inventory's own rows are left out: it is asked as it is today. */
function findUse(answer: FindingAnswer | undefined, hosts: Host[], products: Claim[]): Said[] {
  const said = hosts.filter(
    ({ status, match }) => !match || (status !== match.status && status !== 'not_affected'),
  )
  const isAffected = answer?.finding === 'yes' || said.some(wasAffected)
  const names = [...new Set(present(said.map(({ product }) => product)))]
  if (!isAffected && names.length === 0) return []
  const at = answer?.finding === 'yes' && { at: answer.at }
  return [{ kind: 'runs', claims: isAffected ? products : [], names, isAffected, ...at }]
}
