import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { distinct, inline, join, listOf, present, SEMICOLON, typed } from '@/lib/base/text'
import { describeRanges, exactly, rangesOf } from '@/lib/evidence/model/describe-ranges'
import { citationOf, describeCitation } from '@/lib/evidence/model/describe-sources'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'
import type { AffectedProduct } from '@/lib/evidence/model/vulnerability'
import type { TriageCase } from '@/lib/triage/rules/case'
import { RATING_NAMES } from '@/lib/triage/rules/wording/cvss'
import { listPublishedProducts, publishedRecord } from '@/lib/triage/rules/wording/known'
import { nameFinding, nameLevel } from '@/lib/triage/rules/wording/summary'
import type { Context } from './context'
import { SAMPLE } from './record'
import { tallyHosts } from './survey'
import { hostCountFields, stack, type Table, tabulate } from './tables'
import { describeTypedVersions, isNoticesWord } from './typed-versions'

/** Past these, versions no longer read as a sentence. */
const INLINE = { products: 3, ranges: 8 } as const
const NOTICE: Phrase = { en: 'notice', zh: '通知' }
const ANALYST: Phrase = { en: 'analyst', zh: '分析人员' }

/** A row for each of several flaws: what it is, by whose word, and what was found. */
export function flawTable({ flaws, rows, wording }: Context, language: Language): Table | null {
  if (flaws.length < 2) return null
  const lines = flaws.map((flaw) => ({
    ...flaw,
    tally: tallyHosts(rows.filter(({ part }) => part.flaw === flaw)),
  }))
  const cell = (triage: TriageCase | null, list: (triage: TriageCase) => Phrase[]): string | null =>
    triage && !wording.omit.includes('basics') ? stack(...list(triage).map((each) => each[language])) : null
  return tabulate({ en: 'Summary of the vulnerabilities', zh: '漏洞排查情况汇总表' }, lines, language, [
    {
      heading: { en: 'Vulnerability', zh: '漏洞名称及编号' },
      weight: 26,
      align: 'left',
      value: ({ shortName, ids }) =>
        stack(shortName[language], ...ids.filter((id) => !shortName[language].includes(id))),
    },
    {
      heading: { en: 'Severity', zh: '危害程度' },
      weight: 18,
      align: 'left',
      value: ({ triage }) => cell(triage, listRatings),
    },
    {
      heading: { en: 'Versions', zh: '受影响及修复版本' },
      weight: 31,
      align: 'left',
      value: ({ triage }) => cell(triage, listVersions),
    },
    {
      heading: { en: 'Finding and risk level', zh: '排查结论\n及风险等级' },
      weight: language === 'en' ? 19 : 14,
      align: 'center',
      value: ({ verdict }) => stack(nameFinding(verdict)[language], nameLevel(verdict)[language]),
    },
    ...hostCountFields(({ tally }: (typeof lines)[number]) => tally, language),
  ])
}

function credit(source: Phrase, { en, zh }: Phrase): Phrase {
  return { en: `${en} (${source.en})`, zh: `${zh}（${source.zh}）` }
}

function listRatings(triage: TriageCase): Phrase[] {
  const { notice, facts, intelligence } = triage
  const record = publishedRecord(triage)
  const scores = present([...(record?.scores ?? []).map(({ score }) => score), facts.score])
  const witness = present([
    notice.exploited && NOTICE,
    intelligence?.kev && verbatim('KEV'),
    record?.notesExploitation && describeCitation(citationOf(record), record.id),
    facts.exploited && ANALYST,
  ])[0]
  return present([
    notice.rating && credit(NOTICE, RATING_NAMES[notice.rating]),
    ...(intelligence?.listings ?? []).map(
      ({ source, rating }) => rating && credit(SOURCE_WORDS[source].name, RATING_NAMES[rating]),
    ),
    scores.length > 0 && verbatim(`CVSS ${Math.max(...scores).toFixed(1)}`),
    witness && credit(witness, { en: 'exploited', zh: '在野利用' }),
    record?.origin === 'sample' && SAMPLE,
  ])
}

function listVersions(triage: TriageCase): Phrase[] {
  const { facts } = triage
  const [record, products] = [publishedRecord(triage), listPublishedProducts(triage)]
  const cited = record && describeCitation(record.cites?.products ?? citationOf(record), record.id)
  const typedBy = isNoticesWord(facts) ? NOTICE : ANALYST
  const line = (label: Phrase, own: Phrase | null, recorded: Phrase | false): Phrase | null => {
    const value = own ? credit(typedBy, own) : cited && recorded && credit(cited, recorded)
    return value ? { en: `${label.en}: ${value.en}`, zh: `${label.zh}：${value.zh}` } : null
  }
  const each = products.map((product) =>
    join([products.length > 1 && verbatim(product.name), rangesOf(product)], verbatim(' ')),
  )
  const many = {
    en: `many versions of ${products[0]?.name} and others`,
    zh: `${products[0]?.name}等的多个版本`,
  }
  const fixes = distinct(products.flatMap(({ fixedIn }) => fixedIn.map(exactly)))
  return present([
    line(
      { en: 'Affected', zh: '受影响' },
      describeTypedVersions(facts.versions, facts),
      products.length > 0 && (fitsInText(products) ? join(each, SEMICOLON) : many),
    ),
    line({ en: 'Only if', zh: '条件' }, inline(facts.conditions), false),
    line(
      { en: 'Fixed in', zh: '修复' },
      describeTypedVersions(facts.fixedIn ?? facts.unaffected, facts),
      fixes.length > 0 && fitsInText(products) && listOf(fixes),
    ),
  ])
}

function fitsInText(products: AffectedProduct[]): boolean {
  const ranges = products.flatMap((each) => [...each.ranges, ...(each.othersAffected ? each.unaffected : [])])
  return products.length <= INLINE.products && ranges.length <= INLINE.ranges
}

/** For a single flaw whose record lists more than a sentence holds. */
export function productTable({ flaws }: Context, language: Language): Table | null {
  const triage = flaws.length === 1 && flaws[0]?.triage
  const products = triage ? listPublishedProducts(triage) : []
  if (fitsInText(products)) return null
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
