import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { join, present, say, typed } from '@/lib/base/text'
import { describeRanges } from '@/lib/evidence/model/describe-ranges'
import type { AffectedProduct } from '@/lib/evidence/model/vulnerability'
import type { Attachment, Column } from '@/lib/report/document/model'
import type { Finding, Host, HostStatus, TriageCase } from '@/lib/triage/rules/case'
import { fixOrder, hostsNamedOn } from '@/lib/triage/rules/fix-order'
import { partsOf } from '@/lib/triage/rules/units'
import { isOutsideRange } from '@/lib/triage/rules/wording/host-evidence'
import { productsOf } from '@/lib/triage/rules/wording/known'
import { partName } from '@/lib/triage/rules/wording/units'
import { groupHolders } from './group-holders'

export type Table = Omit<Attachment, 'label'>

interface Field<Row> extends Omit<Column, 'heading'> {
  heading: Phrase
  value: (row: Row, index: number) => string | null
}

const STATUSES: Record<HostStatus, Phrase> = {
  affected: say('受影响', 'Affected'),
  unknown: say('尚未核实', 'Not verified'),
  mitigated: say('已缓解', 'Mitigated'),
  fixed: say('已修复', 'Fixed'),
  not_affected: say('不在影响范围内', 'Outside the range'),
}

const EXPOSURES: Record<Finding, Phrase> = {
  yes: say('是', 'Yes'),
  unknown: say('未登记', 'Not recorded'),
  no: say('否', 'No'),
}

/** Past these, versions no longer read as a sentence. */
const INLINE = { products: 3, ranges: 8 } as const

export function hostTable(triage: TriageCase, language: Language): Table | null {
  const hosts = partsOf(triage).flatMap((part) => {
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
        row.compromised && say('已被入侵', 'compromised'),
        row.attacked && say('有攻击痕迹', 'attacked'),
      ],
      '，',
      ', ',
    )[language]
  const both = (first: string | null, second: string | null, gap: string): string | null =>
    present([typed(first), typed(second)]).join(gap) || null
  return tabulate(say('涉及主机排查情况表', 'Hosts covered by the triage'), hosts, language, [
    // It takes in the owner: an eighth column would break addresses across lines.
    {
      heading: say('单位及\n责任方', 'Unit and owner'),
      weight: 13,
      align: 'left',
      value: (row) => row.unit && both(row.unit, row.owner, '\n'),
    },
    {
      heading: say('主机及地址', 'Host and address'),
      weight: 21,
      align: 'left',
      value: (row) => row.lines?.host ?? both(row.host, row.ip === row.host ? null : row.ip, '\n'),
    },
    {
      heading: say('产品及版本', 'Product and version'),
      weight: 17,
      align: 'left',
      value: (row) => row.lines?.product ?? both(row.product, versionOf(row, language), '\n'),
    },
    { heading: say('状态', 'Status'), weight: 12, align: 'center', value: status },
    {
      heading: say('对外暴露', 'Exposed'),
      weight: 12,
      align: 'center',
      value: (row) => EXPOSURES[row.exposure][language],
    },
    {
      heading: say('责任方', 'Owner'),
      weight: 13,
      align: 'center',
      value: (row) => (row.unit ? null : typed(row.owner)),
    },
    {
      heading: say('核查或\n处置日期', 'Checked or fixed'),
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
    ? say('人工判定不受影响', 'Cleared by an analyst')
    : say('人工排除', 'Ruled out by hand')
}

/** A fix must not hide which version the host was running. */
function versionOf({ status, version, match, repair }: Host, language: Language): string | null {
  const first = match?.version ?? repair?.from
  const earlier = status === 'fixed' && first !== version ? first : null
  return earlier
    ? say(`${version ?? ''}（原${earlier}）`, `${version ?? ''} (was ${earlier})`.trim())[language]
    : version
}

/** `null` when the products fit in the text. */
export function productTable(triage: TriageCase, language: Language): Table | null {
  const products = productsOf(triage)
  const ranges = products.flatMap((each) => [...each.ranges, ...(each.othersAffected ? each.unaffected : [])])
  if (products.length <= INLINE.products && ranges.length <= INLINE.ranges) return null
  const fixes = ({ fixedIn }: AffectedProduct): string =>
    typed(join(fixedIn.map(verbatim), '、', ', ')[language]) ?? say('未载明', 'Not stated')[language]
  return tabulate(say('受影响产品及版本表', 'Affected products and versions'), products, language, [
    { heading: say('厂商', 'Vendor'), weight: 14, align: 'left', value: (row) => typed(row.vendor) },
    { heading: say('产品', 'Product'), weight: 24, align: 'left', value: (row) => row.name },
    {
      heading: say('受影响版本', 'Affected versions'),
      weight: 36,
      align: 'left',
      value: (row) => describeRanges(row, language),
    },
    { heading: say('修复版本', 'Fixed in'), weight: 18, align: 'left', value: fixes },
  ])
}

/** Numbers the rows, and drops the columns that are empty throughout. */
export function tabulate<Row>(title: Phrase, rows: Row[], language: Language, fields: Field<Row>[]): Table {
  const serial: Field<Row> = {
    heading: say('序号', 'No.'),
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
