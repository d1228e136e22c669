import { type Phrase, verbatim } from '@/lib/base/language'
import { fold, join, listOf, present, say, sentences, stop } from '@/lib/base/text'
import { exactly, rangesOf } from '@/lib/evidence/model/describe-ranges'
import { citationOf, describeCitation, holderOf, SOURCE_NAMES } from '@/lib/evidence/model/describe-sources'
import type { AffectedProduct, CvssScore, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'
import { describeScore, describeVector } from '@/lib/triage/rules/wording/cvss'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { productsOf } from '@/lib/triage/rules/wording/known'
import { mainWeakness } from '@/lib/triage/rules/wording/weaknesses'
import type { Context } from './context'

export const SAMPLE = say('系统内置示例数据', 'built-in sample data')

const NIST_NOTICE = say(
  '（本产品使用NVD API的数据，但未经NVD认可或认证。）',
  '(This product uses data from the NVD API but is not endorsed or certified by the NVD.)',
)

/** What the record says, in the report's own words, or why there is none to cite. */
export function describeRecord(context: Context): Phrase {
  const record = context.triage.intelligence?.record
  if (!record) return noRecord(context)
  const source = recordSource(record, context.timeZone)
  if (record.state !== 'PUBLISHED') {
    const state =
      record.state === 'REJECTED'
        ? citationOf(record).source === 'osv'
          ? say('已被撤回', 'has been withdrawn')
          : say('已被撤销', 'has been rejected')
        : say('仍处于预留状态，尚未公布内容', 'is only reserved, with no details published')
    return say(
      `据${source.zh}，该编号${state.zh}，本报告不以该记录作为判断依据。`,
      `According to ${source.en}, this id ${state.en}; no finding here rests on that record.`,
    )
  }
  const products = productsOf(context.triage)
  const weakness = mainWeakness(record.weaknesses)
  const vector = describeVector(record.scores[0]?.vector ?? null)
  const [flaw, score] = [flawOf(record, products), scoresOf(record)]
  return sentences(
    say(`据${source.zh}，${flaw.zh}，${score.zh}。`, `According to ${source.en}, ${flaw.en}, ${score.en}.`),
    borrowed(record),
    vector && stop(vector),
    weakness &&
      say(
        `此类漏洞可导致${weakness.consequence.zh}。`,
        `Flaws of this type can lead to ${weakness.consequence.en}.`,
      ),
    versionsOf(products, context.see.products),
    citesNvd(record) && NIST_NOTICE,
    record.origin === 'sample' &&
      say(
        '示例数据仅供演示，应以正式记录为准。',
        'Sample data is for demonstration; the official record prevails.',
      ),
  )
}

function citesNvd({ cites, scores }: VulnerabilityRecord): boolean {
  const printed = present([scores[0], highestOf(scores)]).map(holderOf)
  return [...printed, ...Object.values(cites ?? {}).map(({ source }) => source)].includes('nvd')
}

function highestOf(scores: CvssScore[]): CvssScore | undefined {
  return scores.toSorted((a, b) => b.score - a.score)[0]
}

function recordSource(record: VulnerabilityRecord, timeZone: string): Phrase {
  const date = record.updatedAt ?? record.publishedAt
  const day = date ? describeDay(date, timeZone) : null
  const dated = day ? say(`${day.zh}更新`, `updated ${day.en}`) : say('未注明日期', 'undated')
  const note = join([record.origin === 'sample' && SAMPLE, dated], '，', ', ')
  const cited = describeCitation(citationOf(record), record.id)
  return say(`${cited.zh}（${note.zh}）`, `${cited.en} (${note.en})`)
}

/** What the main record lacked, and which record gave it. */
function borrowed({ id, cites }: VulnerabilityRecord): Phrase | null {
  const parts = [
    [cites?.products, say('受影响的产品和版本', 'the products and versions are')],
    [cites?.weaknesses, say('漏洞类型', 'the weakness type is')],
  ] as const
  const clauses = parts.flatMap(([citation, what]) => {
    const from = citation && describeCitation(citation, id)
    return from ? [say(`${what.zh}引自${from.zh}`, `${what.en} from ${from.en}`)] : []
  })
  return clauses.length > 0 ? stop(join(clauses, '，', ', and ')) : null
}

function noRecord({ triage: { intelligence, id }, timeZone }: Context): Phrase {
  if (!(intelligence?.id ?? id).startsWith('CVE-')) {
    return say('本次排查没有可引用的CVE记录。', 'There is no CVE record to cite for this triage.')
  }
  if (!intelligence) return say('尚未查询该漏洞的CVE记录。', 'The CVE record has not been looked up yet.')
  const day = describeDay(intelligence.lookedUpAt, timeZone)
  return intelligence.sources.some(({ source, status }) => source === 'cve' && status === 'not_found')
    ? say(
        `经${day.zh}查询，CVE数据源中没有该编号的记录。`,
        `On ${day.en} the CVE source had no record with this id.`,
      )
    : say(
        `因数据源不可用，${day.zh}查询时未能取得CVE记录。`,
        `The CVE record could not be obtained on ${day.en}, as the source was unavailable.`,
      )
}

function flawOf({ weaknesses }: VulnerabilityRecord, products: AffectedProduct[]): Phrase {
  const names = [...new Set(products.map((product) => product.name))]
  const main = mainWeakness(weaknesses)
  const id = main?.id ?? weaknesses[0]
  const type = main
    ? say(`${main.name.zh}漏洞`, `a vulnerability classed as ${main.name.en}`)
    : say('安全漏洞', 'a vulnerability')
  const flaw = id ? say(`${type.zh}（${fold(id)}）`, `${type.en} (${fold(id)})`) : type
  if (names.length === 0) return say(`该编号对应一个${flaw.zh}`, `this id denotes ${flaw.en}`)
  const subject =
    names.length > 3
      ? say(`${names[0]}等${names.length}款产品`, `${names[0]} and ${names.length - 1} other products`)
      : listOf(names.map(verbatim))
  return say(`${subject.zh}存在${flaw.zh}`, `${subject.en} ${names.length > 1 ? 'have' : 'has'} ${flaw.en}`)
}

/** The verdict reads every score, so the highest is given too when it is not the preferred one. */
function scoresOf(record: VulnerabilityRecord): Phrase {
  const [first] = record.scores
  if (!first) return say('记录未给出CVSS评分', 'with no CVSS score given')
  const highest = highestOf(record.scores) ?? first
  const elsewhere = (score: CvssScore): Phrase | null =>
    holderOf(score) === citationOf(record).source ? null : SOURCE_NAMES[holderOf(score)]
  const [main, from] = [describeScore(first.score, first.version), elsewhere(first)]
  const lead = say(
    `${from ? `${from.zh}所载` : ''}${main.zh}`,
    `with ${main.en}${from ? ` from ${from.en}` : ''}`,
  )
  if (highest === first) return lead
  const other = describeScore(highest.score, highest.version)
  const holder = elsewhere(highest) ?? say('记录', 'the record')
  return say(`${lead.zh}，${holder.zh}另载${other.zh}`, `${lead.en}; ${holder.en} also gives ${other.en}`)
}

function versionsOf(products: AffectedProduct[], attachment: Phrase | null): Phrase {
  if (products.length === 0) {
    return say(
      '记录未列明受影响的产品和版本。',
      'The record does not list the affected products or versions.',
    )
  }
  if (attachment) {
    return say(
      `记录所列的受影响产品、版本及修复版本见${attachment.zh}。`,
      `The products, versions and fixes that it lists are in ${attachment.en}.`,
    )
  }
  const fixed = products.some((product) => product.fixedIn.length > 0)
  return sentences(
    ...products.map((product) => productVersions(product, products.length > 1)),
    !fixed && say('记录未载明修复版本。', 'The record names no fixed version.'),
  )
}

function productVersions(product: AffectedProduct, named: boolean): Phrase {
  const ranges = rangesOf(product)
  const fixes = listOf(product.fixedIn.map(exactly))
  const readable = product.othersAffected || product.ranges.some((range) => range.kind !== 'unreadable')
  const affected = say(
    `${named ? `${product.name}的` : ''}受影响版本${readable ? '为' : '方面，'}${ranges.zh}`,
    `affected versions${named ? ` of ${product.name}` : ''}: ${ranges.en}`,
  )
  const fix = product.fixedIn.length > 0 && say(`修复版本为${fixes.zh}`, `Fixed in ${fixes.en}`)
  return stop(join([affected, fix], '；', '. '))
}
