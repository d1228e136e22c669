import { isCveId } from '@/lib/evidence/model/ids'
import { RATINGS, type Rating } from '@/lib/evidence/model/typed-facts'
import type { Described } from './account'
import { type Title, withoutEchoes } from './echoes'
import type { Entry } from './entries'
import { type Gathered, gather, type Statement } from './gather'
import { keyOf, mentionsIn, nameOf, sameProduct, withoutIds } from './mentions'
import type { FlawReading, Found } from './reading'
import { distinct, found, quote, readScope } from './scope'
import { exploitedIn, exploitedOf, ratingIn, ratingOf } from './signals'
import { productOfRange } from './versions'

const ADVICE =
  /(升级|更新)[至到]|安装.{0,12}补丁|已发布.{0,20}(补丁|修复|新版本)|\b(upgrade|update) to\b|\bfixed in\b/i
const LISTS = ['versions', 'product', 'safe']
const SIGN_OFF = /^特此|前.{0,20}(反馈|报送)|^[^，。]{0,30}(\d日|办|办公室|局|中心|厅)$|^(抄送|联系)/

export function readFlaws(entries: Entry[]): Described[] {
  const gathered = gather(entries)
  const general = [...gathered.general]
  // With nothing else to ask about, a notice is about the flaws that it cites.
  if (gathered.flaws.every(({ background }) => background))
    for (const flaw of gathered.flaws) flaw.background = false
  const title = readTitle(entries)
  // A weakness that is not in the list of common ones is still a flaw, if the title calls it one.
  if (
    gathered.flaws.length === 0 &&
    title.name?.product &&
    (title.name.type !== '' || /漏洞$|缺陷$/.test(title.name.text))
  )
    gathered.flaws.push({
      ids: [],
      name: title.name,
      standing: 'line',
      listed: false,
      background: false,
      statements: [],
    })
  const flaws = withoutEchoes(gathered.flaws, general, title)
  const wanted = flaws.filter(({ background }) => !background)
  const titled = wanted.find(
    ({ ids, standing }) => standing && ids.some(({ value }) => title.ids.includes(value)),
  )
  const isTogether = entries.some(({ text }) => /(这些|上述|以上)漏洞.{0,6}(修复|影响)/.test(text))
  const named = general.map((statement) => findNamed(statement, wanted))
  return [...wanted, ...flaws.filter(({ background }) => background)].map((flaw) => {
    if (flaw.background) return { reading: describe(flaw, [], [], null), statements: [], standing: null }
    // A general line that names only another flaw's product is about that flaw.
    const shared = general.filter((_, index) => named[index]?.length === 0 || named[index]?.includes(flaw))
    // The list under the title's flaw is also for those named in its sentences, if the notice speaks of them together.
    const lead = flaw.standing === null && flaw.ids.length > 0 ? titled : undefined
    const lists = lead?.statements.filter(
      ({ entry }) => isTogether && entry.field !== null && LISTS.includes(entry.field),
    )
    const reading = describe(
      flaw,
      flaw.statements,
      [...shared, ...(lists ?? [])],
      title.name,
      wanted.length === 1,
    )
    // With no range of its own it is at least in the same products, whatever part of them its sentence names.
    if (lead && reading.versions.length === 0)
      reading.products = distinct([
        ...reading.products,
        ...describe(lead, lead.statements, [], title.name).products,
      ])
    return { reading, statements: flaw.statements, standing: flaw.standing }
  })
}

/** A notice with no 关于…的通知 for a title is named by its first line that speaks of a flaw. */
function readTitle(entries: Entry[]): Title {
  const passage =
    entries
      .slice(0, 6)
      .find(({ text }) => /漏洞|CVE-\d|vulnerability/i.test(text) || nameOf(text.slice(0, 150)).type !== '')
      ?.text ?? ''
  if (passage === '' || passage.length > 150 || /。|\w\.$/.test(passage)) return { name: null, ids: [] }
  const name = nameOf(withoutIds(passage))
  return { name: { ...name, passage }, ids: mentionsIn(passage).flatMap(({ ids }) => ids) }
}

/** The flaws whose product a statement names. */
function findNamed({ text }: Statement, flaws: Gathered[]): Gathered[] {
  const [key, ranged] = [keyOf(text), (text.length < 200 && productOfRange(text)) || '']
  return flaws.filter(
    ({ name }) => name?.product && (key.includes(keyOf(name.product)) || sameProduct(ranged, name.product)),
  )
}

function describe(
  { ids, name, background }: Gathered,
  own: Statement[],
  shared: Statement[],
  title: Title['name'],
  isAlone = false,
): FlawReading {
  const both = [...own, ...shared]
  const fix = both.filter(
    ({ entry: { field }, text }) => (field === 'fix' && !SIGN_OFF.test(text)) || ADVICE.test(text),
  )
  const safe = both.filter(({ entry, text }) => entry.field === 'safe' && /\d/.test(text))
  return {
    ids: ids.toSorted((a, b) => Number(isCveId(b.value)) - Number(isCveId(a.value))),
    name: found(name?.text, name?.passage ?? '')[0] ?? null,
    background,
    rating:
      ratingAmong(own, true) ??
      ratingAmong(shared, true) ??
      ratingAmong(own, false) ??
      ratingAmong(shared, false),
    exploited: exploitedAmong(own) ?? exploitedAmong(shared),
    ...readScope({ name, title, isAlone }, own, shared),
    fix: distinct([
      ...safe.map((each) => ({
        ...quote(each),
        value:
          each.entry.label && each.entry.passage.length - each.text.length < 20
            ? each.entry.passage
            : each.text,
      })),
      ...fix.map(quote),
    ]),
    indicators: distinct(
      both.filter(({ entry, text }) => entry.field === 'indicators' && !SIGN_OFF.test(text)).map(quote),
    ),
  }
}

function ratingAmong(statements: Statement[], stated: boolean): Found<Rating> | null {
  const ratings = statements.flatMap((statement) => {
    const labelled = statement.entry.label === 'rating' ? ratingOf(statement.text) : null
    const read = labelled ? { rating: labelled, stated: true } : ratingIn(statement.text)
    return read?.stated === stated ? [{ ...quote(statement), value: read.rating }] : []
  })
  return highest(ratings)
}

export function highest(ratings: Found<Rating>[]): Found<Rating> | null {
  return ratings.toSorted((a, b) => RATINGS.indexOf(a.value) - RATINGS.indexOf(b.value))[0] ?? null
}

function exploitedAmong(statements: Statement[]): Found<boolean> | null {
  const said = statements.flatMap((statement) => {
    const { text, entry } = statement
    const value = entry.label === 'exploited' ? exploitedOf(text) : exploitedIn(text)
    return value === null || entry.field === 'references' ? [] : [{ ...quote(statement), value }]
  })
  return said.find(({ value }) => value) ?? said[0] ?? null
}
