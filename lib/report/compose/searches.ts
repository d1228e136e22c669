import type { Language, Phrase } from '@/lib/base/language'
import { abut, COMMA, capitalise, fold, join, present, SEMICOLON, sentences, stop } from '@/lib/base/text'
import type { SearchSummary, Tally } from '@/lib/evidence/searches/model'
import type { PinnedSearch } from '@/lib/triage/rules/case'
import { couldFind, isWhole } from '@/lib/triage/rules/searches/coverage'
import { countSuccesses } from '@/lib/triage/rules/searches/hits'
import { describeFound, describeReach, describeSought, listGaps } from '@/lib/triage/rules/wording/searches'
import { nameQuestion } from './answer-table'
import type { Context } from './context'
import { FLAW_COLUMN, namePlace, numberFlaws } from './counts'
import type { Part } from './survey'
import { type Field, type Table, tabulate } from './tables'

// What was searched and what was attached: a sentence for each search, and the lists as attachments.

/** More sentences than this no longer read as a paragraph. */
const MOST_IN_TEXT = 4
/** Of one search. Past it, the rows with most attempts are listed and the others summed. */
const MOST_ROWS = 30

interface PartSearch {
  part: Part
  search: PinnedSearch
}

function listSearches({ parts }: Context): PartSearch[] {
  return parts.flatMap((part) => (part.triage.searches ?? []).map((search) => ({ part, search })))
}

function nameSearched({ searcher, file, reads }: SearchSummary): Phrase {
  const name = fold(searcher.name)
  if (file) return { en: `the file ${name}`, zh: `${reads === 'alerts' ? '告警' : '日志'}文件${name}` }
  return reads === 'assets'
    ? { en: `the assets in ${name}`, zh: `${name}的资产记录` }
    : { en: name, zh: `${name}的${reads === 'alerts' ? '告警' : '日志'}` }
}

/** One sentence, without its full stop. */
function citeSearch({ timeZone, asOf, day }: Context, search: PinnedSearch): Phrase {
  const [what, when, found] = [nameSearched(search), day(search.at), describeFound(search)]
  if (search.outcome === 'failed' && search.total === 0)
    return {
      en: `a search of ${what.en} on ${when.en} failed`,
      zh: `${when.zh}检索${what.zh}失败，未取得结果`,
    }
  const [reach, sought] = [
    describeReach(search, timeZone, asOf),
    search.topic === 'traces' && describeSought(search),
  ]
  const verb = search.total > 0 ? '发现' : ''
  return join(
    [
      {
        en: `${what.en} (${reach.en}) ${search.reads === 'assets' ? 'were' : 'was'} searched${sought ? ` for ${sought.en}` : ''}: ${found.en}`,
        zh: `${sought ? `按${sought.zh}` : ''}检索${what.zh}（${reach.zh}），${verb}${found.zh}`,
      },
      ...listGaps(search, timeZone, asOf),
    ],
    SEMICOLON,
  )
}

/** `null` if nothing was searched or attached. */
export function describeEvidence(context: Context): Phrase | null {
  const { see, flaws, replies } = context
  const searches = listSearches(context)
  const told = searches.map(({ part, search }) => {
    const about = join([replies.size > 0 && namePlace(part.place), flaws.length > 1 && part.flaw.shortName], {
      en: ', on ',
      zh: '针对',
    })
    const { en, zh } = citeSearch(context, search)
    // A device's name keeps its case.
    const opening =
      search.file || search.reads === 'assets' || en.startsWith('a search of') ? capitalise(en) : en
    return about.zh
      ? { en: `For ${about.en}, ${en}.`, zh: `${abut(about.zh, zh)}。` }
      : { en: `${opening}.`, zh: `${zh}。` }
  })
  const files = listFiles(context).length
  const text = sentences(
    ...(see.searches ? [sumUp(searches, see.searches)] : told),
    see.attempts && {
      en: `The attempts are listed by day, source and host in ${see.attempts.en}.`,
      zh: `攻击尝试的日期、来源和目标主机见${see.attempts.zh}。`,
    },
    see.files && {
      en: `${files === 1 ? 'One file was' : `${files} files were`} attached to the answers, and ${files === 1 ? 'is' : 'are'} kept on record (see ${see.files.en}).`,
      zh: `各项答复共附佐证材料${files}份，已存档备查，清单见${see.files.zh}。`,
    },
  )
  return text.zh ? text : null
}

function sumUp(searches: PartSearch[], table: Phrase): Phrase {
  const count = (is: (search: PinnedSearch) => boolean): number =>
    searches.filter(({ search }) => is(search)).length
  const [hit, failed] = [
    count(({ total }) => total > 0),
    count(({ outcome, total }) => outcome === 'failed' && !total),
  ]
  const untelling = count(
    (each) => each.total === 0 && each.outcome !== 'failed' && !(isWhole(each) && couldFind(each)),
  )
  return stop(
    join(
      [
        {
          en: `logs and devices were searched ${searches.length} times`,
          zh: `共检索日志和安全设备${searches.length}次`,
        },
        hit > 0
          ? { en: `${hit} with hits`, zh: `其中${hit}次有命中记录` }
          : { en: 'with no hit', zh: '没有命中记录' },
        untelling > 0 && {
          en: `${untelling} incomplete or with nothing to search for`,
          zh: `${untelling}次检索不完整或缺少攻击特征`,
        },
        failed > 0 && { en: `and ${failed} failed`, zh: `${failed}次检索失败` },
        { en: `as ${table.en} sets out with what each covered`, zh: `各次的覆盖范围和结果见${table.zh}` },
      ],
      COMMA,
    ),
  )
}

function partFields<Row extends { part: Part }>(
  { replies, flaws }: Context,
  language: Language,
): Field<Row>[] {
  return present<Field<Row>>([
    replies.size > 0 && {
      heading: { en: 'Unit', zh: '单位' },
      weight: 20,
      align: 'left',
      value: ({ part }) => part.place ?? capitalise(namePlace(null)[language]),
    },
    flaws.length > 1 && {
      heading: FLAW_COLUMN,
      weight: 14,
      align: 'left',
      value: ({ part }) => numberFlaws([part.flaw], flaws)[language],
    },
  ])
}

/** `null` when the sentences fit in the text. */
export function searchTable(context: Context, language: Language): Table | null {
  const searches = listSearches(context)
  if (searches.length <= MOST_IN_TEXT) return null
  return tabulate({ en: 'Searches of logs and devices', zh: '日志及设备检索情况表' }, searches, language, [
    ...partFields(context, language),
    {
      heading: { en: 'What was searched, and the result', zh: '检索范围及结果' },
      weight: 66,
      align: 'left',
      value: ({ search }) => stop(citeSearch(context, search))[language],
    },
  ])
}

export function attemptTable(context: Context, language: Language): Table | null {
  const all = listSearches(context)
  // A device's successes are among its attempts.
  const isRepeat = ({ part, search }: PartSearch): boolean =>
    search.topic === 'compromise' &&
    (part.triage.searches ?? []).some(
      (each) =>
        each.topic === 'traces' &&
        each.searcher.key === search.searcher.key &&
        countSuccesses(each) >= search.total,
    )
  const searches = all.filter(
    (each) => each.search.topic !== 'exposure' && each.search.total > 0 && !isRepeat(each),
  )
  const rows = searches.flatMap((each) => condense(each.search).map((row) => ({ ...each, ...row })))
  if (rows.length === 0) return null
  const [others, unknown] = [
    { en: 'Others', zh: '其他' },
    { en: 'Not recorded', zh: '未记录' },
  ]
  const name = (text: string | null, isRest?: boolean): string =>
    text === null ? (isRest ? others : unknown)[language] : fold(text)
  const several = new Set(searches.map(({ search }) => search.searcher.key)).size > 1
  return tabulate({ en: 'Attempts by day, source and host', zh: '攻击尝试统计表' }, rows, language, [
    ...partFields(context, language),
    several && {
      heading: { en: 'Found in', zh: '记录出处' },
      weight: 18,
      align: 'left',
      value: ({ search }) => fold(search.searcher.name),
    },
    {
      heading: { en: 'Day', zh: '日期' },
      weight: 19,
      align: 'center',
      value: (row) => name(row.day, row.rest),
    },
    {
      heading: { en: 'Source', zh: '来源地址' },
      weight: 25,
      align: 'left',
      value: (row) => name(row.source, row.rest),
    },
    {
      heading: { en: 'Host', zh: '目标主机' },
      weight: 22,
      align: 'left',
      value: (row) => name(row.host, row.rest),
    },
    {
      heading: { en: 'Tries', zh: '次数' },
      weight: 11,
      align: 'center',
      value: ({ count }) => String(count),
    },
    {
      heading: { en: 'Marked success', zh: '标记为\n成功' },
      weight: 13,
      align: 'center',
      // Where nothing judges success, a zero would read as a finding.
      value: ({ search, succeeded, isUnread }) =>
        search.marksSuccess && search.reads === 'alerts' && !isUnread ? String(succeeded) : null,
    },
  ])
}

/** By day. The counts add up to the search's total, whatever is left out. */
function condense({ tally, total }: SearchSummary): (Tally & { isUnread?: boolean })[] {
  const kept = new Set(
    tally.toSorted((a, b) => b.succeeded - a.succeeded || b.count - a.count).slice(0, MOST_ROWS),
  )
  const sum = (rows: Tally[], key: 'count' | 'succeeded'): number =>
    rows.reduce((all, row) => all + row[key], 0)
  const left = tally.filter((row) => !kept.has(row))
  const count = total - sum([...kept], 'count')
  const rest = { day: null, source: null, host: null, rest: true, count, succeeded: sum(left, 'succeeded') }
  return present([
    ...tally.filter((row) => kept.has(row)),
    count > 0 && { ...rest, isUnread: count > sum(left, 'count') },
  ])
}

function listFiles({ parts }: Context): { part: Part; subject: Phrase; name: string }[] {
  return parts.flatMap((part) => {
    const attached = part.triage.questions.flatMap((question) =>
      (question.answer?.files ?? []).map(({ id, name }) => ({
        id,
        part,
        name,
        subject: nameQuestion(question),
      })),
    )
    // A question with several findings gives each the same files.
    return attached.filter(({ id }, at) => attached.findIndex((each) => each.id === id) === at)
  })
}

export function fileTable(context: Context, language: Language): Table | null {
  const files = listFiles(context)
  if (files.length === 0) return null
  return tabulate({ en: 'Files attached to the answers', zh: '佐证材料清单' }, files, language, [
    ...partFields(context, language),
    {
      heading: { en: 'Question', zh: '核查事项' },
      weight: 22,
      align: 'left',
      value: ({ subject }) => subject[language],
    },
    { heading: { en: 'File', zh: '文件名称' }, weight: 50, align: 'left', value: ({ name }) => fold(name) },
  ])
}
