import { AppError } from '@/lib/base/errors'
import type { Finding } from '@/lib/base/finding'
import { type Phrase, verbatim } from '@/lib/base/language'
import { cleanCell, isBlank, isUnknown, readDate, wordOf, yesOrNo } from '@/lib/base/tables/cells'
import type { HostStatus, Topic } from '@/lib/triage/rules/case'
import type { Form, FormField } from '@/lib/workflow/form'

// What a form's drop-downs offer, and what clerks type in their place.

export const FINDING_WORDS: Record<Finding, Phrase> = {
  yes: { en: 'Yes', zh: '是' },
  no: { en: 'No', zh: '否' },
  unknown: { en: 'Unknown', zh: '不确定' },
}

export const STATUS_WORDS: Record<HostStatus, Phrase> = {
  affected: { en: 'Affected', zh: '受影响' },
  mitigated: { en: 'Mitigated', zh: '已缓解' },
  fixed: { en: 'Fixed', zh: '已修复' },
  not_affected: { en: 'Not affected', zh: '不受影响' },
  unknown: { en: 'Unknown', zh: '未知' },
}

const NONE = /^(无|none)$/
const NOT_CONCERNED = /^[不未]涉及$/
const FOUND = { yes: /^(已?发现|存在|found)$/, no: /^([未没]有?发现|不存在|notfound|nonefound)$/ }

/** As `wordOf` leaves them. */
const TOPIC_WORDS: Record<Topic, { yes: RegExp; no: RegExp }> = {
  asset: {
    yes: /^(涉及|受到?影响|有影响|存在|affected)$/,
    no: /^([不未]受到?影响|无影响|不存在|[未没]有?(使用|部署|安装)|notaffected|unaffected|notused)$/,
  },
  exposure: { yes: /^(已?暴露|exposed)$/, no: /^([不未]暴露|notexposed)$/ },
  traces: FOUND,
  compromise: FOUND,
  remediation: {
    yes: /^(已(全部)?(修复|整改)|fixed)$/,
    no: /^(尚?未(全部)?(修复|整改)|(修复|整改)中|notfixed)$/,
  },
}

/** Such words fill a cell in which there is nothing to say. They are no justification and no host. */
export function isFiller(text: string): boolean {
  const cell = cleanCell(text)
  return isBlank(cell) || NOT_CONCERNED.test(wordOf(cell))
}

/** A cell as the value that the page would send. Text is kept as written. */
export function readCellValue({ topic }: Form, { type, options }: FormField, text: string): unknown {
  const cell = cleanCell(text)
  const option = options.find(({ value, label }) =>
    [value, label.en, label.zh].some((each) => cleanCell(each) === cell),
  )
  if (option) return option.value
  if (type === 'finding') return readFinding(cell, topic === 'report' ? null : topic)
  if (isFiller(cell)) return undefined
  if (type === 'text' || type === 'hosts') return text
  if (type === 'date') return readDate(cell, verbatim(''))
  if (type === 'number') return Number(cell)
  if (type === 'choice') return cell
  const said = readFinding(cell, null)
  return said === 'unknown' ? undefined : said === 'yes'
}

function readFinding(cell: string, topic: Topic | null): Finding | undefined {
  const word = wordOf(cell)
  if (NONE.test(word) || NOT_CONCERNED.test(word)) {
    // Of a fix these say that there was nothing to fix, which is neither "all fixed" nor "not fixed".
    if (topic === 'remediation') return undefined
    if (topic || NONE.test(word)) return 'no'
  }
  if (isBlank(cell)) return undefined
  if (isUnknown(cell)) return 'unknown'
  const said =
    yesOrNo(cell, false) ??
    (['yes', 'no'] as const).find((each) => topic && TOPIC_WORDS[topic][each].test(word))
  if (said) return said
  throw new AppError('invalid-form', {
    en: `“${cell}” is not yes, no or unknown`,
    zh: `无法识别“${cell}”，请填：是、否或不确定`,
  })
}
