import { type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, fold, join, listOf, present, sentences, stop, typed } from '@/lib/base/text'
import { exactly, rangesOf } from '@/lib/evidence/model/describe-ranges'
import { citationOf, describeCitation, holderOf } from '@/lib/evidence/model/describe-sources'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'
import type { AffectedProduct, CvssScore, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'
import type { TriageCase } from '@/lib/triage/rules/case'
import { describeScore, describeVector } from '@/lib/triage/rules/wording/cvss'
import { listPublishedProducts } from '@/lib/triage/rules/wording/known'
import { mainWeakness } from '@/lib/triage/rules/wording/weaknesses'
import type { Context } from './context'

export type FlawContext = Context & { triage: TriageCase }

export const SAMPLE = { en: 'built-in sample data', zh: '系统内置示例数据' }

const NIST_NOTICE = {
  en: '(This product uses data from the NVD API but is not endorsed or certified by the NVD.)',
  zh: '（本产品使用NVD API的数据，但未经NVD认可或认证。）',
}

/** What the record says, in the report's own words, or why there is none to cite. */
export function describeRecord(context: FlawContext): Phrase | null {
  const record = context.triage.intelligence?.record
  if (!record) return noRecord(context)
  const source = recordSource(record, context)
  if (record.state !== 'PUBLISHED') {
    const state =
      record.state === 'REJECTED'
        ? citationOf(record).source === 'osv'
          ? { en: 'has been withdrawn', zh: '已被撤回' }
          : { en: 'has been rejected', zh: '已被撤销' }
        : { en: 'is only reserved, with no details published', zh: '仍处于预留状态，尚未公布内容' }
    return {
      en: `According to ${source.en}, this id ${state.en}; no finding here rests on that record.`,
      zh: `据${source.zh}，该编号${state.zh}，本报告不以该记录作为判断依据。`,
    }
  }
  const products = listPublishedProducts(context.triage)
  const weakness = mainWeakness(record.weaknesses)
  const vector = describeVector(record.scores[0]?.vector ?? null)
  const [flaw, score] = [flawOf(record, products), scoresOf(record)]
  return sentences(
    {
      en: `According to ${source.en}, ${flaw.en}, ${score.en}.`,
      zh: `据${source.zh}，${flaw.zh}，${score.zh}。`,
    },
    borrowed(record),
    vector && stop(vector),
    // The vector says what this flaw does; without one, its type says what such flaws do.
    !vector &&
      weakness && {
        en: `Flaws of this type can lead to ${weakness.consequence.en}.`,
        zh: `此类漏洞可导致${weakness.consequence.zh}。`,
      },
    versionsOf(products, context.see.products ?? null),
    citesNvd(record) && NIST_NOTICE,
    record.origin === 'sample' && {
      en: 'Sample data is for demonstration; the official record prevails.',
      zh: '示例数据仅供演示，应以正式记录为准。',
    },
  )
}

function citesNvd({ cites, scores }: VulnerabilityRecord): boolean {
  const printed = present([scores[0], highestOf(scores)]).map(holderOf)
  return [...printed, ...Object.values(cites ?? {}).map(({ source }) => source)].includes('nvd')
}

function highestOf(scores: CvssScore[]): CvssScore | undefined {
  return scores.toSorted((a, b) => b.score - a.score)[0]
}

function recordSource(record: VulnerabilityRecord, context: Context): Phrase {
  const date = record.updatedAt ?? record.publishedAt
  const day = date ? context.day(date) : null
  const dated = day ? { en: `updated ${day.en}`, zh: `${day.zh}更新` } : { en: 'undated', zh: '未注明日期' }
  const note = join([record.origin === 'sample' && SAMPLE, dated], COMMA)
  const cited = describeCitation(citationOf(record), record.id)
  return { en: `${cited.en} (${note.en})`, zh: `${cited.zh}（${note.zh}）` }
}

/** What the main record lacked, and which record gave it. */
function borrowed({ id, cites }: VulnerabilityRecord): Phrase | null {
  const parts = [
    [cites?.products, { en: 'the products and versions are', zh: '受影响的产品和版本' }],
    [cites?.weaknesses, { en: 'the weakness type is', zh: '漏洞类型' }],
  ] as const
  const clauses = parts.flatMap(([citation, what]) => {
    const from = citation && describeCitation(citation, id)
    return from ? [{ en: `${what.en} from ${from.en}`, zh: `${what.zh}引自${from.zh}` }] : []
  })
  return clauses.length > 0 ? stop(join(clauses, { en: ', and ', zh: '，' })) : null
}

/** Why it could not be had is the software's affair. Where the flaw is described otherwise, nothing is missed. */
function noRecord({ triage: { intelligence, id, facts } }: FlawContext): Phrase | null {
  if (!(intelligence?.id ?? id).startsWith('CVE-') || typed(facts.product)) return null
  return { en: 'No CVE record of the flaw has been obtained.', zh: '尚未取得该漏洞的CVE记录。' }
}

function flawOf({ weaknesses }: VulnerabilityRecord, products: AffectedProduct[]): Phrase {
  const names = [...new Set(products.map((product) => product.name))]
  const main = mainWeakness(weaknesses)
  const id = main?.id ?? weaknesses[0]
  const type = main
    ? { en: `a vulnerability classed as ${main.name.en}`, zh: `${main.name.zh}漏洞` }
    : { en: 'a vulnerability', zh: '安全漏洞' }
  const flaw = id ? { en: `${type.en} (${fold(id)})`, zh: `${type.zh}（${fold(id)}）` } : type
  if (names.length === 0) return { en: `this id denotes ${flaw.en}`, zh: `该编号对应一个${flaw.zh}` }
  const subject =
    names.length > 3
      ? { en: `${names[0]} and ${names.length - 1} other products`, zh: `${names[0]}等${names.length}款产品` }
      : listOf(names.map(verbatim))
  return {
    en: `${subject.en} ${names.length > 1 ? 'have' : 'has'} ${flaw.en}`,
    zh: `${subject.zh}存在${flaw.zh}`,
  }
}

/** The verdict reads every score, so the highest is given too when it is not the preferred one. */
function scoresOf(record: VulnerabilityRecord): Phrase {
  const [first] = record.scores
  if (!first) return { en: 'with no CVSS score given', zh: '记录未给出CVSS评分' }
  const highest = highestOf(record.scores) ?? first
  const elsewhere = (score: CvssScore): Phrase | null =>
    holderOf(score) === citationOf(record).source ? null : SOURCE_WORDS[holderOf(score)].name
  const [main, from] = [describeScore(first.score, first.version), elsewhere(first)]
  const lead = {
    en: `with ${main.en}${from ? ` from ${from.en}` : ''}`,
    zh: `${from ? `${from.zh}所载` : ''}${main.zh}`,
  }
  if (highest === first) return lead
  const other = describeScore(highest.score, highest.version)
  const holder = elsewhere(highest) ?? { en: 'the record', zh: '记录' }
  return {
    en: `${lead.en}; ${holder.en} also gives ${other.en}`,
    zh: `${lead.zh}，${holder.zh}另载${other.zh}`,
  }
}

function versionsOf(products: AffectedProduct[], attachment: Phrase | null): Phrase {
  if (products.length === 0) {
    return {
      en: 'The record does not list the affected products or versions.',
      zh: '记录未列明受影响的产品和版本。',
    }
  }
  if (attachment) {
    return {
      en: `The products, versions and fixes that it lists are in ${attachment.en}.`,
      zh: `记录所列的受影响产品、版本及修复版本见${attachment.zh}。`,
    }
  }
  const fixed = products.some((product) => product.fixedIn.length > 0)
  return sentences(
    ...products.map((product) => productVersions(product, products.length > 1)),
    !fixed && { en: 'The record names no fixed version.', zh: '记录未载明修复版本。' },
  )
}

function productVersions(product: AffectedProduct, named: boolean): Phrase {
  const ranges = rangesOf(product)
  const fixes = listOf(product.fixedIn.map(exactly))
  const readable = product.othersAffected || product.ranges.some((range) => range.kind !== 'unreadable')
  const affected = {
    en: `affected versions${named ? ` of ${product.name}` : ''}: ${ranges.en}`,
    zh: `${named ? `${product.name}的` : ''}受影响版本${readable ? '为' : '方面，'}${ranges.zh}`,
  }
  const fix = product.fixedIn.length > 0 && { en: `Fixed in ${fixes.en}`, zh: `修复版本为${fixes.zh}` }
  return stop(join([affected, fix], { en: '. ', zh: '；' }))
}
