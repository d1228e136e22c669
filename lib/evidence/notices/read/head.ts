import { DATE, isoDay, readDate } from './dates'
import type { Found, NoticeReading } from './reading'

type Head = Pick<NoticeReading, 'issuer' | 'title' | 'number' | 'issuedOn'>

/** A web page puts its menus first. */
const TOP_LINES = 40
const KIND =
  /(通知|通报|公告|通告|预警|提示|提醒|告知书|的函|通知书|提示函|通报函)[单书]?( ?[（(][^（()）]{1,40}[）)])?$/
const NUMBER =
  /(\p{sc=Han}{1,14}) ?[〔[【（(﹝［〖<] ?((?:19|20)\d\d) ?[〕\]】）)﹞］〗>] ?第? ?(\d{1,5}) ?号/gu
const ORGANISATION =
  /^[^，。：:；]{2,40}(办|办公室|局|厅|委|委员会|部|中心|处|科|院|所|署|队|组|平台|库|公司|集团|政府|大学|学校|银行|分行|协会|实验室|CERT|CSIRT|Team|Agency|Cent(er|re)|Office|Authority|Department)( ?[（(][^（()）]{1,20}[）)])?$/
const DATED = new RegExp(`^(?<before>[^，。]{0,40}?)[ \\t]?(?<date>${DATE}) ?(?<printed>印发)?$`, 'i')
const DATE_LABEL = new RegExp(
  `(?:(?:发布|发文|成文|印发|通报|通告|公告)(?:时间|日期)|(?<=^|[\\s|])(?:日期|时间)|^(?:date|issued|published|release date|date issued))[：:\\t ]{1,3}(${DATE})`,
  'i',
)

export function readHead(lines: string[]): Head {
  const title = readTitle(lines)
  const signed = signature(lines)
  return {
    title,
    number: readNumber(lines),
    issuedOn: signed.issuedOn,
    issuer: signed.issuer ?? namedIssuer(lines, title),
  }
}

function labelled(lines: string[], label: RegExp): Found | null {
  for (const passage of lines) {
    const value = new RegExp(
      `(?:^|\\s)(?:${label.source}) ?[：:\\t] ?([^\\t]+?)(?=\\t| \\p{sc=Han}{2,4}[：:]|$)`,
      'iu',
    ).exec(passage)?.[1]
    if (value && value.length <= 200) return { value, passage }
  }
  return null
}

function readTitle(lines: string[]): Found | null {
  const top = lines.slice(0, TOP_LINES).map((line) => line.replace(/^#+ /, '').trim())
  const isPart = (line: string): boolean => line.length < 100 && !/[。：:；\t>]|^根据|^按照|号$/.test(line)
  const found = (passage: string): Found => ({
    value: passage.replace(/(?<=\p{sc=Han}) +| +(?=\p{sc=Han})/gu, '').replaceAll('\n', ' '),
    passage: passage.replaceAll('\n', ' '),
  })
  for (const [index, line] of top.entries()) {
    if (!line.includes('关于')) continue
    for (let count = 1; count <= 4; count++) {
      const parts = top.slice(index, index + count)
      if (parts.every(isPart) && KIND.test(parts.join('')) && !/^关于我们/.test(line))
        return {
          ...found(
            parts
              .join(' ')
              .replace(/- /g, '-')
              .replace(/(?<=[通公预提]) (?=.$)/, ''),
          ),
        }
    }
  }
  const named = labelled(top, /标题|主题|subject|title/)
  if (named) return named
  const chinese = top.find(
    (line) =>
      isPart(line) &&
      KIND.test(line) &&
      /漏洞|风险|安全/.test(line) &&
      line.length > 6 &&
      !/^(特此|[一二三四五六]、)/.test(line),
  )
  if (chinese) return found(chinese)
  const english = top
    .slice(0, 4)
    .find(
      (line) =>
        /\b(advisory|notice|alert|bulletin|directive)\b/i.test(line) &&
        line.length < 160 &&
        !/\.$|^\w+ (no|id|number)\b/i.test(line),
    )
  return english ? { value: english, passage: english } : null
}

/** A number inside a sentence is that of another document, which this one cites. */
function readNumber(lines: string[]): Found | null {
  for (const passage of lines) {
    for (const { 0: written, 1: prefix, 2: year, 3: serial, index } of passage.matchAll(NUMBER)) {
      const rest = passage.slice(0, index) + passage.slice(index + written.length)
      if (!/[，。《》]/.test(rest) && !/^(根据|按照|依据)/.test(passage))
        return { value: `${prefix}〔${year}〕${serial}号`, passage }
    }
  }
  return labelled(
    lines.slice(0, TOP_LINES),
    /文号|发文字号|(?:安全)?(?:公告|通告|通报|通知|预警)编号|(?:advisory|notice|alert|bulletin) (?:no\.?|id|number)|ref(?:erence)?(?: no\.?)?(?=: ?[A-Z]+[-/])/,
  )
}

function signature(lines: string[]): Pick<Head, 'issuer' | 'issuedOn'> {
  const dayOf = (passage: string, written: string): Found | null => {
    const date = readDate(written)
    const value = date?.year ? isoDay(date.year, date.month, date.day) : null
    return value ? { value, passage } : null
  }
  const signatures = lines.flatMap((line, index) => {
    const { before = '', date, printed } = (line.length < 80 && DATED.exec(line.trim())?.groups) || {}
    const issuedOn = date ? dayOf(line, date) : null
    if (!issuedOn || (before.trim() !== '' && !ORGANISATION.test(before.trim()))) return []
    const above = before.trim() === '' ? (lines[index - 1] ?? '') : before
    if (/(截止|期限|公开|披露|更新).{0,3}$|deadline:?$/i.test(above)) return []
    const name = above.trim().replace(/[（(](盖章|公章|印章|代章|章)[）)]$/, '')
    const issuer = ORGANISATION.test(name)
      ? { value: name, passage: before ? line : `${above} ${line}` }
      : null
    return [{ issuer, issuedOn, printed }]
  })
  const signed = signatures.find(({ issuer, printed }) => issuer && !printed)
  const stated = lines.map((line) => dayOf(line, DATE_LABEL.exec(line)?.[1] ?? '')).find(Boolean)
  return {
    issuer:
      labelled(lines, /(?:发文|发布|通报)(?:单位|机关|机构)|发件人|from|issued by|issuer/) ??
      signed?.issuer ??
      null,
    issuedOn: signed?.issuedOn ?? stated ?? signatures[0]?.issuedOn ?? null,
  }
}

function namedIssuer(lines: string[], title: Found | null): Found | null {
  const places: [string[], RegExp][] = [
    [lines.slice(0, 6), /^(.{3,40})文件$/],
    [title ? [title.value] : [], /^(.{3,40}?)关于/],
    [lines.slice(0, TOP_LINES), /(?:来源|source) ?[：:] ?(\S{2,40})/i],
    [lines.slice(0, 2), /^(.{3,60})$/],
    [
      lines,
      /(?:^|[，,])([^，,。\d]{2,30}?(?:CERT|平台|中心|实验室|漏洞库))(?:[（(][^（()）]{1,20}[）)])? ?(?:收录|监测|收到)/,
    ],
  ]
  for (const [candidates, pattern] of places) {
    for (const passage of candidates) {
      const value = pattern.exec(passage)?.[1]?.trim()
      if (value && ORGANISATION.test(value) && !/^(我|本|各)/.test(value)) return { value, passage }
    }
  }
  return null
}
