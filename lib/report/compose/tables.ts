import type { Finding } from '@/lib/base/finding'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, join, present, typed } from '@/lib/base/text'
import { describeRanges } from '@/lib/evidence/model/describe-ranges'
import type { AffectedProduct } from '@/lib/evidence/model/vulnerability'
import type { Attachment, Column } from '@/lib/report/document/model'
import type { Host, HostStatus, TriageCase } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'
import { fixOrder, hostsNamedOn } from '@/lib/triage/rules/verdict/fix-order'
import { isOutsideRange } from '@/lib/triage/rules/wording/comparison'
import { listPublishedProducts } from '@/lib/triage/rules/wording/known'
import { partName } from '@/lib/triage/rules/wording/units'
import { groupHolders } from './group-holders'

export type Table = Omit<Attachment, 'label'>

export interface Field<Row> extends Omit<Column, 'heading'> {
  heading: Phrase
  value: (row: Row, index: number) => string | null
}

const STATUSES: Record<HostStatus, Phrase> = {
  affected: { en: 'Affected', zh: '受影响' },
  unknown: { en: 'Unknown', zh: '状态不明' },
  mitigated: { en: 'Mitigated', zh: '已缓解' },
  fixed: { en: 'Fixed', zh: '已修复' },
  not_affected: { en: 'Outside the range', zh: '不在影响范围内' },
}

const EXPOSURES: Record<Finding, Phrase> = {
  yes: { en: 'Yes', zh: '是' },
  unknown: { en: 'Not recorded', zh: '未登记' },
  no: { en: 'No', zh: '否' },
}

/** Past these, versions no longer read as a sentence. */
const INLINE = { products: 3, ranges: 8 } as const

export function hostTable(triage: TriageCase, language: Language): Table | null {
  const hosts = listParts(triage).flatMap((part) => {
    const [compromised, attacked] = [
      hostsNamedOn(part.triage, 'compromise'),
      hostsNamedOn(part.triage, 'traces'),
    ]
    const unit = triage.units?.length ? partName(part)[language] : null
    const named = new Set([...compromised, ...attacked])
    const ordered = fixOrder(part.triage).map(({ host }) => host)
    return groupHolders(ordered, named, language).map((host) => ({
      ...host,
      unit,
      compromised: compromised.has(host.host),
      attacked: attacked.has(host.host),
    }))
  })
  if (hosts.length === 0) return null
  const status = (row: (typeof hosts)[number]): string =>
    join(
      [
        describeStatus(row),
        row.compromised && { en: 'compromised', zh: '已被入侵' },
        row.attacked && { en: 'attacked', zh: '有攻击痕迹' },
      ],
      COMMA,
    )[language]
  const both = (first: string | null, second: string | null, gap: string): string | null =>
    present([typed(first), typed(second)]).join(gap) || null
  return tabulate({ en: 'Hosts covered by the triage', zh: '涉及主机排查情况表' }, hosts, language, [
    // It takes in the owner: an eighth column would break addresses across lines.
    {
      heading: { en: 'Unit and owner', zh: '单位及\n责任方' },
      weight: 13,
      align: 'left',
      value: (row) => row.unit && both(row.unit, row.owner, '\n'),
    },
    {
      heading: { en: 'Host and address', zh: '主机及地址' },
      weight: 21,
      align: 'left',
      value: (row) => row.lines?.host ?? both(row.host, row.ip === row.host ? null : row.ip, '\n'),
    },
    {
      heading: { en: 'Product and version', zh: '产品及版本' },
      weight: 17,
      align: 'left',
      value: (row) => row.lines?.product ?? both(row.product, versionOf(row, language), '\n'),
    },
    { heading: { en: 'Status', zh: '状态' }, weight: 12, align: 'center', value: status },
    {
      heading: { en: 'Exposed', zh: '对外暴露' },
      weight: 12,
      align: 'center',
      value: (row) => EXPOSURES[row.exposure][language],
    },
    {
      heading: { en: 'Owner', zh: '责任方' },
      weight: 13,
      align: 'center',
      value: (row) => (row.unit ? null : typed(row.owner)),
    },
    {
      heading: { en: 'Checked or fixed', zh: '核查或\n处置日期' },
      weight: 17,
      align: 'center',
      value: (row) => typed(row.date),
    },
  ])
}

/** "Outside the range" is said only of a version that was held against it. */
function describeStatus(host: Host): Phrase {
  if (host.status !== 'not_affected' || isOutsideRange(host)) return STATUSES[host.status]
  return host.justification
    ? { en: 'Cleared by an analyst', zh: '人工判定不受影响' }
    : { en: 'Ruled out by hand', zh: '人工排除' }
}

/** A fix must not hide which version the host was running. */
function versionOf({ status, version, match, repair }: Host, language: Language): string | null {
  const first = match?.version ?? repair?.from
  const earlier = status === 'fixed' && first !== version ? first : null
  return earlier
    ? { en: `${version ?? ''} (was ${earlier})`.trim(), zh: `${version ?? ''}（原${earlier}）` }[language]
    : version
}

/** `null` when the products fit in the text. */
export function productTable(triage: TriageCase, language: Language): Table | null {
  const products = listPublishedProducts(triage)
  const ranges = products.flatMap((each) => [...each.ranges, ...(each.othersAffected ? each.unaffected : [])])
  if (products.length <= INLINE.products && ranges.length <= INLINE.ranges) return null
  const fixes = ({ fixedIn }: AffectedProduct): string =>
    typed(join(fixedIn.map(verbatim), { en: ', ', zh: '、' })[language]) ??
    { en: 'Not stated', zh: '未载明' }[language]
  return tabulate({ en: 'Affected products and versions', zh: '受影响产品及版本表' }, products, language, [
    { heading: { en: 'Vendor', zh: '厂商' }, weight: 14, align: 'left', value: (row) => typed(row.vendor) },
    { heading: { en: 'Product', zh: '产品' }, weight: 24, align: 'left', value: (row) => row.name },
    {
      heading: { en: 'Affected versions', zh: '受影响版本' },
      weight: 36,
      align: 'left',
      value: (row) => describeRanges(row, language),
    },
    { heading: { en: 'Fixed in', zh: '修复版本' }, weight: 18, align: 'left', value: fixes },
  ])
}

/** Numbers the rows, and drops the columns that are empty throughout. */
export function tabulate<Row>(title: Phrase, rows: Row[], language: Language, fields: Field<Row>[]): Table {
  const serial: Field<Row> = {
    heading: { en: 'No.', zh: '序号' },
    weight: 8,
    align: 'center',
    value: (_, index) => String(index + 1),
  }
  const used = [serial, ...fields].filter((field) =>
    rows.some((row, index) => field.value(row, index) !== null),
  )
  return {
    title: title[language],
    columns: used.map(({ heading, weight, align }) => ({ heading: heading[language], weight, align })),
    rows: rows.map((row, index) => used.map((field) => field.value(row, index) ?? '—')),
  }
}
