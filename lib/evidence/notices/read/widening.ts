import type { Mark } from '@/lib/evidence/model/passage'

// Words with no number that make more versions affected than a notice lists.

export const AND_MORE =
  /以及|(?:[及和与、]| and )(?!其?(?:以[下前上后]|之[前后]|更[早低高新]|早期|先前|earlier|later|older|prior))/
const WIDENING = [
  [
    'older',
    /更[早低老旧]的?(?:版本|分支)?|[旧老](?:的|版本|分支)|(?:早期|历史|先前|之前|以前)的?(?:所有)?版本|(?:较?低|较早|此前)的?版本|^[及或]?(?:以下|[以之]前)$|\b(?:older|earlier|(?:previous|prior|legacy) (?:versions|releases))\b/i,
  ],
  [
    'untold',
    /(?:其[他它余]|后续|[此之以]后|更[高新]|部分定制)的?(?:版本|分支)|第.代|\b(?:other|later|newer) (?:versions|releases|branches)/i,
  ],
  [
    'untold',
    /(?:停止|不再|不受|终止|结束)(?:维护|支持|服务)|停[服产]|\b(?:unsupported|end.of.(?:life|support)|EOL)\b/i,
  ],
  [
    'untold',
    /同上|同前|见附[件表图]|[如见]下?图|影响的?(?:版本|范围).{0,4}(?:详见|参见|请?参考)|\bsee (?:the )?attach\w+/i,
  ],
  [
    'all',
    /(?:所有|全部|任意)[^，。多]{0,20}?(?:版本|分支)|(?<!安)全版本|全系列|\b(?:all|every) (?:\w+ )?(?:versions?|releases?|branch(?:es)?)\b/i,
  ],
  ['untold', /(?:\S{1,6}(?:版本?|系列|分支)|\d\S{0,4})(?=(?:[也亦仍]|同样|依然)(?:可能|会)?(?:受|存在))/],
] as const

/** The notice says that its list is not whole, or that no later version is known to be fixed. */
const NOT_WHOLE = new RegExp(
  [
    '(?<=(?:版本|范围).{0,4})(?:包括但不限于|至少|[（(]部分[）)]|[仍尚还正]在(?:核实|确认|评估|调查))',
    '[仅只][为是列].{0,2}部分.{0,4}版本|其[余他它]受影响的?版本|完整的?.{0,5}(?:列表|清单).{0,3}(?:见|参考)',
    '(?<=^|[，,])(?:[该此]|上述|本次|官方)的?(?:补丁|修复)(?:方案)?(?:仍?可被?绕过|并?不[完彻充])',
    '最新版本?[仍尚暂]未修复|(?:官方|厂商)(?:目前)?[暂尚仍还]未(?:发布|提供).{0,6}(?:补丁|修复|安全版本)',
    String.raw`\bnot (?:an? )?(?:exhaustive|complete list)|\bno (?:fix|patch) is (?:yet )?available`,
  ].join('|'),
  'i',
)
/** A list that trails off, or a number that a line's end cut in two. */
const TRAILS_OFF =
  /(?<=\d\.\w{1,9} ?(?:版本)?)等(?![于级])|^(?:…+|\.{3,})$|(?<=\d[、, ]{0,2})(?:…|\.{3}|etc\b)|(?<=^|\d\.\d{1,4} )[1-9]\d?$/

/** `isOfAffected`: the sentence gives affected versions, or stands under their heading. */
export function findOpenEnd(sentence: string, isOfAffected: boolean): Mark[] {
  const found = NOT_WHOLE.exec(sentence) ?? (isOfAffected ? TRAILS_OFF.exec(sentence) : null)
  return found ? [{ at: found.index, text: found[0], sense: 'untold' }] : []
}

export function findWidening(clause: string, start: number): Mark[] {
  for (const [sense, pattern] of WIDENING) {
    const found = pattern.exec(clause)
    if (found) return [{ at: start + found.index, text: found[0], sense }]
  }
  return []
}
