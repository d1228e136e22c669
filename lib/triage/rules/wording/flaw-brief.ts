import { type Phrase, verbatim } from '@/lib/base/language'
import { distinct, join, linesOf, present } from '@/lib/base/text'
import { rangesOf } from '@/lib/evidence/model/describe-ranges'
import type { TriageCase } from '../case'
import { listPublishedProducts } from './known'
import { citedName } from './name'

/** What a unit needs to know of a flaw to say whether it is affected. */
export interface FlawBrief {
  name: Phrase
  /** Each is a label and what follows it. */
  facts: [Phrase, Phrase][]
}

const SEMICOLON = { en: '; ', zh: '；' }
const NOT_KNOWN = { en: 'not known; report every version', zh: '尚不明确，请报告所有在用版本' }

export function briefFlaw(triage: TriageCase): FlawBrief {
  const { product, versions, conditions, fixedIn } = triage.facts
  const published = listPublishedProducts(triage).map((each) =>
    join([verbatim(each.name), rangesOf(each)], { en: ' ', zh: ' ' }),
  )
  const stated = linesOf(versions)
  const fact = (label: Phrase, lines: Phrase[]): [Phrase, Phrase] | null =>
    lines.length > 0 ? [label, join(distinct(lines), SEMICOLON)] : null
  return {
    name: citedName(triage),
    facts: present([
      fact({ en: 'Product', zh: '产品' }, linesOf(product)),
      fact(
        { en: 'Affected versions', zh: '受影响版本' },
        [stated, published].find(({ length }) => length > 0) ?? [NOT_KNOWN],
      ),
      // The record's ranges count as well as the notice's, and may be wider.
      fact({ en: 'In the published record', zh: '公开记录中的版本' }, stated.length > 0 ? published : []),
      fact({ en: 'Conditions', zh: '利用条件' }, linesOf(conditions ?? null)),
      fact({ en: 'Fixed in', zh: '修复版本' }, linesOf(fixedIn ?? null)),
    ]),
  }
}
