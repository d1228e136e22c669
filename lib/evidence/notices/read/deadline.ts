import type { Phrase } from '@/lib/base/language'
import { addDays, COUNT, DATE, isoDay, numberOf, readDate, readTime, weekdayOf } from './dates'
import { sentencesOf } from './entries'
import type { Found } from './reading'

/** What the notice says of when it was written. */
export interface Anchor {
  day: string | null
  year: number | null
}

/** `value` is `null` when the words do not settle a day. */
interface Limit {
  value: string | null
  note?: Phrase
}

interface Candidate extends Limit {
  words: string
  passage: string
  forReply: boolean
}

const WEEKDAYS = '一二三四五六日'
const NEAR_DAY = `(?:[今本当明次]日|[今明]天|[本下]?(?:周|星期)[${WEEKDAYS}]|本?月底|(?:本月)?${COUNT}日|today|tomorrow|(?:mon|tues|wednes|thurs|fri)day|\\d{1,2}/\\d{1,2}/\\d{2,4})`
const DAY = `(?:${DATE}|${NEAR_DAY})`
const CLOCK = `(?:${COUNT} ?(?:[:：]\\d\\d(?::\\d\\d)?|[时点](?:半|整|${COUNT}分?)?|(?=[ap]\\.?m\\b))(?: ?[ap]\\.?m\\b\\.?)?|noon)(?: (?:UTC|GMT|[A-Z]{1,2}[SD]T|[CEP]E?T)\\b(?:[+-]\\d{1,2})?)?`
const CLOSING = '下班|close of business|end of (?:the )?(?:business )?day|\\bCOB\\b|\\bEOD\\b'
const WHEN = `(?:(?:${CLOCK}|${CLOSING}),? (?:on )?)?(?:[a-z]{3,6}day,? )?${DAY}(?: ?[（(][^（()）]{1,8}[）)])?(?:,? at |,? |T)?(?:[上中下]午|晚上?)? ?(?:${CLOCK}|${CLOSING})?`
const CUE =
  '(?:截止|最迟|不得?[晚迟]于|期限|时限|(?:反馈|报送|完成)时间)(?:时间|日期)?[为是至到于在：:\\t ]{0,3}|\\b(?:by|before|no later than|deadline(?: is)?|due(?: date| on)?)[:\\t ]{1,2}'
const FIXED = new RegExp(
  `(?:${CUE})(?<after>${WHEN})|(?<before>${WHEN}) ?[之以]?前(?!的|发布|部署|安装|上线|建设|版本|后)`,
  'gi',
)
const PERIOD = new RegExp(
  `(?<count>${COUNT})个?(?<unit>工作日|自然日|日|天|小时|周)[之以]?内|within (?<count2>${COUNT}) (?:\\(\\d+\\) )?(?<unit2>(?:business|working) day|(?:calendar )?day|hour|week)`,
  'gi',
)
const REPLY = /报送|反馈|上报|回复|函复|提交|报告|报至|报我|\b(report|repl|respon|submit|confirm|send)/i
const DEMAND =
  /请|须|应|务必|要求|完成|截止|期限|时限|\b(must|shall|should|please|required|deadline|due|apply|patch|upgrade)\b/i
/** "如发现入侵，2小时内报告" is a standing rule, not the deadline. */
const CONDITION = /(如|若|一旦|凡)[^，。]{0,4}(发现|发生|遭|有)|发[现生][^，。]{0,20}[的后][，,]?|\bif\b/i

export function readDeadline(lines: string[], anchor: Anchor): { deadline: Found | null; notes: Phrase[] } {
  const all = lines.flatMap(sentencesOf).flatMap((sentence) => candidatesIn(sentence, anchor))
  const replies = all.filter(({ forReply }) => forReply)
  const pool = replies.length > 0 ? replies : all
  const [first] = pool
  if (!first) return { deadline: null, notes: [] }
  const list = (gap: string): string =>
    [...new Set(all.map(({ words }) => `“${words}”`))].slice(0, 6).join(gap)
  if (pool.some(({ value }) => value !== first.value)) {
    const en = `The notice has several deadlines (${list(', ')}), so none was filled in.`
    return { deadline: null, notes: [{ en, zh: `通知中有多个期限（${list('、')}），未自动填写。` }] }
  }
  const notes = first.note ? [first.note] : []
  if (all.some(({ value }) => value !== first.value)) {
    notes.push({
      en: `The notice has several deadlines (${list(', ')}). The one for the reply was taken.`,
      zh: `通知中有多个期限（${list('、')}），此处取反馈期限。`,
    })
  }
  return { deadline: first.value ? { value: first.value, passage: first.passage } : null, notes }
}

function candidatesIn(passage: string, anchor: Anchor): Candidate[] {
  if (!DEMAND.test(passage) && !REPLY.test(passage)) return []
  return passage.split(/[；;]/).flatMap((part) => {
    const matches = [...part.matchAll(FIXED), ...part.matchAll(PERIOD)]
      .filter(
        ({ index, groups }) =>
          groups?.before ||
          groups?.after ||
          !(CONDITION.test(part.slice(0, index)) || /[近去月]$/.test(part.slice(0, index))),
      )
      .filter(
        ({ index, 0: words }) =>
          !/^(released|published|built|installed) before/i.test(
            `${/(\w+ )$/.exec(part.slice(Math.max(0, index - 12), index))?.[1]}${words}`,
          ),
      )
      .sort((a, b) => a.index - b.index)
    return matches.map(({ 0: words, index, groups = {} }, place) => {
      const when = groups.before ?? groups.after
      const limit = when
        ? fixed(when, anchor)
        : period(
            words,
            numberOf(groups.count ?? groups.count2 ?? ''),
            groups.unit ?? groups.unit2 ?? '',
            anchor,
          )
      // Chinese names the task after its time, and English before it.
      const previous = matches[place - 1]
      const task =
        /^[a-z]/i.test(words) || groups.after
          ? part.slice(previous ? previous.index + previous[0].length : 0, index + words.length)
          : part.slice(index, matches[place + 1]?.index)
      return { ...limit, words: words.trim(), passage, forReply: REPLY.test(task) }
    })
  })
}

function fixed(words: string, anchor: Anchor): Limit {
  const day = dayIn(words, anchor)
  if (!day) return unsettled(words)
  const time = readTime(words.replace(new RegExp(DAY, 'i'), ' '))
  const value = time ? `${day}T${time}` : day
  if (/\b([A-Z]{1,2}[SD]T|[CEP]E?T)\b|(UTC|GMT)[+-]/.test(words)) {
    return {
      value,
      note: {
        en: `The time zone in “${words}” was not applied. Check the hour.`,
        zh: `“${words}”中的时区未换算，请核对时间。`,
      },
    }
  }
  if (time || !new RegExp(`${CLOSING}|[上下]午`, 'i').test(words)) return { value }
  return {
    value,
    note: {
      en: `“${words}” names no hour, so only the day was filled in.`,
      zh: `“${words}”未写明具体时间，仅填写了日期。`,
    },
  }
}

function dayIn(words: string, { day: issued, year }: Anchor): string | null {
  const date = readDate(words)
  if (date) {
    const known = date.year ?? year
    if (known === null) return null
    const nextYear = date.year === null && issued !== null && Number(issued.slice(5, 7)) - date.month > 6
    const day = isoDay(known + Number(nextYear), date.month, date.day)
    return day && issued && day < issued ? null : day
  }
  if (!issued) return null
  if (/[今本当][日天]|today/i.test(words)) return issued
  if (/[明次][日天]|tomorrow/i.test(words)) return addDays(issued, 1)
  const [, week, weekday] = /(下?)(?:周|星期)(.)/.exec(words) ?? []
  const ofMonth = new RegExp(`(${COUNT})日`).exec(words)?.[1]
  const day = weekday
    ? addDays(issued, WEEKDAYS.indexOf(weekday) + 1 - weekdayOf(issued) + (week ? 7 : 0))
    : ofMonth && isoDay(Number(issued.slice(0, 4)), Number(issued.slice(5, 7)), numberOf(ofMonth))
  return day && day >= issued ? day : null
}

function period(words: string, count: number, unit: string, { day: issued }: Anchor): Limit {
  if (!issued || !Number.isFinite(count)) return unsettled(words)
  const working = /工作|business|working/i.test(unit)
  const days = /小时|hour/i.test(unit) ? Math.floor(count / 24) : /周|week/i.test(unit) ? count * 7 : count
  let value = issued
  for (let left = days; left > 0; ) {
    value = addDays(value, 1)
    if (!working || weekdayOf(value) < 6) left--
  }
  const note = {
    en: `“${words}” was counted from the notice’s date, ${issued}${working ? ', skipping weekends but not public holidays' : ''}.`,
    zh: `“${words}”自成文日期 ${issued} 起算${working ? '，已跳过周末，未考虑法定节假日和调休' : ''}。`,
  }
  return { value, note }
}

function unsettled(words: string): Limit {
  const note = {
    en: `The day meant by “${words.trim()}” cannot be told from the notice, so no deadline was filled in.`,
    zh: `无法从通知中确定“${words.trim()}”所指的日期，未自动填写期限。`,
  }
  return { value: null, note }
}
