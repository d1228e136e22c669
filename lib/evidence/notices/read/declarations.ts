import type { Entry } from './entries'
import { type Mention, mentionsIn, nameOf, withoutBanner, withoutIds } from './mentions'

/** The colon in "CVE-…：Acme注入漏洞" does not end the heading. */
const AFTER_ITS_ID = /(?<=^CVE-\d{4}-\d{4,7})：(?=[^，。：]{2,70}漏洞(?:（[严重超高中低危]{2}）)?$)/

/** The flaws that an entry introduces as a heading, a label or a table row does. */
export function declaration(entry: Entry, following: Entry[], isInSection: boolean): Mention[] {
  const { text, label, numbered, row, field } = entry
  if (text === '' || field === 'references') return []
  if (label === 'id') return mentionsIn(text, true).filter(({ ids }) => ids.length > 0)
  if (label === 'product' && row !== null && !isInSection) {
    const type = following.find((next) => next.row === row && next.label === 'type')?.text
    return type
      ? [{ ids: [], name: nameOf(`${text} ${type.replace(/漏洞$/, '')}漏洞`), background: false }]
      : []
  }
  const [heading = ''] = withoutBanner(text)
    .replace(AFTER_ITS_ID, ' ')
    .split(/[。：]|: (?=\d)/)
  const words = withoutIds(label === 'name' ? text : heading).replace(
    / ?[（(【](超危|严重|[高中低]危|critical|high|medium|low)[）)】]/i,
    '',
  )
  const withIds = mentionsIn(heading, true).filter(({ ids }) => ids.length > 0)
  const isName = /漏洞$/.test(words)
    ? !/[，；]|(修复|发布|披露|收录)了|[两三四五六七八九十\d]个\S{0,2}漏洞$|^(关于|[请各对将是]|及时|尽快|立即|加强|全面|排查|修复|发现)/.test(
        words,
      )
    : /^[^.,，]+$/.test(words) && nameOf(words).type !== '' && /^[ -~—–]+$/.test(words)
  // Whatever its words, a numbered heading over a flaw's first field is that flaw's.
  const isIntroduced =
    numbered &&
    /[A-Za-z]{2}|存在/.test(words) &&
    !/[，。]/.test(text) &&
    /^漏洞(?:介绍|描述|简介)/.test(following[0]?.heading ?? '') &&
    following[0]?.label === 'other'
  const standsOut =
    label === null &&
    words.length <= 80 &&
    (numbered || heading === withoutBanner(text) || withIds.length > 0)
  const name = nameOf(words)
  // A table of a test's machines has a column 名称 too.
  if (
    label === 'name' &&
    /^名称/.test(entry.heading) &&
    name.type === '' &&
    !/漏洞/.test(words) &&
    withIds.length === 0
  )
    return []
  const specific = name.type !== '' || withIds.length > 0 || mentionsIn(words).length > 0
  if (
    label !== 'name' &&
    !(standsOut && ((isName && specific) || isIntroduced || (words === '' && withIds.length > 0)))
  )
    return []
  if (withIds.some(({ background }) => background) || (label !== 'name' && mentionsIn(words).length > 1))
    return []
  const named = words === '' ? null : name
  return (withIds.length > 0 ? withIds : [{ ids: [] }]).map(({ ids }) => ({
    ids,
    name: named,
    background: false,
  }))
}
