import { isCveId } from '@/lib/evidence/model/ids'
import { RATINGS, type Rating } from '@/lib/evidence/model/typed-facts'
import type { Described } from './account'
import { listFixedVersions, readConditions, readFix, SIGN_OFF } from './advice'
import { readAssets } from './assets'
import { type Title, withoutEchoes } from './echoes'
import type { Entry } from './entries'
import { distinct, found, quote } from './found'
import { type Gathered, gather, type Statement } from './gather'
import { keyOf, mentionsIn, nameOf, sameProduct, withoutIds } from './mentions'
import { findSubject, findSubjects } from './products'
import type { FlawReading, Found } from './reading'
import { readScope } from './scope'
import { productOfRange } from './versions'

const LISTS = ['versions', 'product', 'safe']

/** `isLetter`: the notice speaks to its reader, and may name their own assets. */
export function readFlaws(entries: Entry[], isLetter: boolean): Described[] {
  const gathered = gather(entries)
  const general = [...gathered.general]
  const title = readTitle(entries)
  for (const flaw of gathered.flaws)
    flaw.background &&= !flaw.ids.some(({ value }) => title.ids.includes(value))
  // With nothing else to ask about, a notice is about the flaws that it cites.
  if (gathered.flaws.every(({ background }) => background))
    for (const flaw of gathered.flaws) flaw.background = false
  // A weakness that is not in the list of common ones is still a flaw, if the title calls it one.
  if (
    gathered.flaws.length === 0 &&
    title.name &&
    ((title.name.product && (title.name.type !== '' || /漏洞$|缺陷$/.test(title.name.text))) ||
      entries.some(givesVersions))
  )
    gathered.flaws.push(unnumbered(title.name))
  // A form may give a system and a kind of weakness, and no name.
  const [system, type] = (['product', 'type'] as const).map((field) =>
    entries.find((each) => each.field === field && each.text),
  )
  if (gathered.flaws.length === 0 && type) {
    const name = {
      ...nameOf(`${system?.text ?? ''}${type.text.replace(/漏洞$/, '')}漏洞`),
      passage: type.passage,
    }
    gathered.flaws.push(unnumbered(name))
  }
  const flaws = withoutEchoes(gathered.flaws, general, title)
  const wanted = flaws.filter(({ background }) => !background)
  const [only, second] = wanted
  if (only && !second) complete(only, flaws, title, entries)
  const setOut = wanted.filter(({ standing }) => standing)
  const titled =
    setOut.find(({ ids }) => ids.some(({ value }) => title.ids.includes(value))) ??
    (setOut.length === 1 ? setOut[0] : undefined)
  const isTogether = entries.some(({ passage }) => /(这些|上述|以上)漏洞.{0,6}(修复|影响)/.test(passage))
  const subject = findSubjects(entries)
  const named = general.map((statement) => findNamed(statement, wanted))
  return [...wanted, ...flaws.filter(({ background }) => background)].map((flaw) => {
    if (flaw.background) {
      const { isGuessed: _, ...reading } = describe(flaw, [], [], null)
      return { reading, statements: [], standing: null, doubt: null }
    }
    // A general line that names only another flaw's product is about that flaw.
    const shared = general.filter(
      (_, index) => !flaw.name?.product || named[index]?.length === 0 || named[index]?.includes(flaw),
    )
    // The list under the title's flaw is also for those named in its sentences, if the notice speaks of them together.
    const lead = flaw.standing === null && (flaw.ids.length > 0 || flaw.isFurther) ? titled : undefined
    const lists = lead && isTogether ? lead.statements.filter(isInList) : []
    const describeWith = (more: Statement[]) =>
      describe(
        flaw,
        flaw.statements,
        [...shared, ...more],
        title.name,
        wanted.length === 1,
        flaw.standing === 'section' ? [] : subject,
      )
    const alone = describeWith(lists)
    const isBeside = lead && (isTogether || isNamedWith(flaw, lead))
    const beside = isBeside ? [...lead.statements, ...general].filter(isInList) : []
    const { isGuessed, ...reading } =
      alone.versions.length > 0 ? alone : describeWith([...beside, ...findListBelow(flaw, wanted)])
    // With no range of its own it is at least in the same products, whatever part of them its sentence names.
    if (lead && reading.versions.length === 0)
      reading.products = distinct([
        ...reading.products,
        ...describe(lead, lead.statements, [], title.name).products,
      ])
    if (isLetter) reading.products.push(...readAssets([...flaw.statements, ...shared]))
    return {
      reading,
      statements: flaw.statements,
      standing: flaw.standing,
      doubt: isGuessed ? 'guessed' : reading.versions.length > alone.versions.length ? 'borrowed' : null,
    }
  })
}

function isInList({ entry }: Statement): boolean {
  return entry.field !== null && LISTS.includes(entry.field)
}

/** One sentence lists the two, or brings `flaw` in as one more of the same product. */
function isNamedWith(flaw: Gathered, lead: Gathered): boolean {
  if (flaw.isFurther) return sameProduct(flaw.name?.product ?? '', lead.name?.product ?? '')
  return flaw.listed && flaw.statements.some((each) => lead.statements.includes(each))
}

/** A section that names a further flaw of its product, and then lists versions, lists them for both. */
function findListBelow(flaw: Gathered, all: Gathered[]): Statement[] {
  const line = flaw.statements[0]?.entry.line
  if (line === undefined || flaw.ids.length === 0) return []
  const words = flaw.name?.product.match(/[A-Za-z]{4,}/g) ?? []
  return all.flatMap(({ name, statements }) => {
    const section = statements.filter(({ tie }) => tie === 'section')
    const lists = section.filter(({ entry }) => entry.field === 'versions')
    const isWithin = (section[0]?.entry.line ?? line) < line && (lists[0]?.entry.line ?? line) > line
    const key = keyOf([name?.text, ...lists.map(({ text }) => text)].join())
    return isWithin && words.every((word) => key.includes(keyOf(word))) ? lists : []
  })
}

function unnumbered(name: Gathered['name']): Gathered {
  return { ids: [], name, standing: 'line', listed: false, background: false, statements: [] }
}

/** A notice's only flaw has its title for a name, and may have its id only in the address of its record. */
function complete(flaw: Gathered, all: Gathered[], { name }: Title, entries: Entry[]): void {
  const isTitled = name?.type && name.product && name.text.length < 70 && !/[，！？!?|｜]/.test(name.text)
  // A product that only the title has is a headline's words.
  const isBetter =
    !flaw.name?.product ||
    entries.filter(({ text }) => keyOf(text).includes(keyOf(name?.product ?? ''))).length > 1
  if (isTitled && isBetter && (!flaw.name?.type || flaw.name.text.length > name.text.length + 10))
    flaw.name = name
  if (all.some(({ ids }) => ids.length > 0)) return
  const linked = distinct(
    entries.flatMap(({ text, passage }) =>
      found(/(?<=\/\/\S{1,200})CVE-\d{4}-\d{4,7}(?![\d\p{sc=Han}])/iu.exec(text)?.[0].toUpperCase(), passage),
    ),
  )
  if (linked.length === 1) flaw.ids = linked
}

function givesVersions({ field, text }: Entry): boolean {
  return field === 'versions'
    ? /\d\.[\dx]/.test(text)
    : /漏洞.{0,30}(?:影响|存在于).{0,60}\d\.[\dx].{0,30}版本/.test(text)
}

/** A notice with no 关于…的通知 for a title is named by its first line that speaks of a flaw. */
function readTitle(entries: Entry[]): Title {
  const { text: passage = '', numbered } =
    entries
      .slice(0, 6)
      .find(
        ({ text }) =>
          /漏洞|缺陷|0day|CVE-\d|vulnerability|\brce\b/i.test(text) || nameOf(text.slice(0, 150)).type !== '',
      ) ?? {}
  if (passage === '' || passage.length > 150 || /。|\w\.$/.test(passage)) return { name: null, ids: [] }
  const name = nameOf(withoutIds(passage))
  // A round-up is named after its publisher.
  const product = /[周月日]报|必修|补丁日|汇总/.test(passage) ? '' : findSubject(name, passage, entries)
  // The first item of a list is not what the others are held against.
  const ids = numbered ? [] : mentionsIn(passage).flatMap((mention) => mention.ids)
  return { name: { ...name, product, passage }, ids }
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
  subject: Found[] = [],
): FlawReading & { isGuessed: boolean } {
  const both = [...own, ...shared]
  const scope = readScope({ ids: ids.map(({ value }) => value), name, title, isAlone, subject }, own, shared)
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
    ...scope,
    fixedIn: listFixedVersions(scope.unaffected, scope.versions),
    conditions: readConditions(both),
    fix: readFix(both),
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

const RATING_WORDS: [Rating, string][] = [
  ['critical', '超危|严重|紧急|极危|危急|特别严重|极高|critical'],
  ['high', '高危|高风险|高|high|important'],
  ['medium', '中危|中风险|中等|中|medium|moderate'],
  ['low', '低危|低风险|低|low'],
]
const WORD = RATING_WORDS.map(([, words]) => words).join('|')
const STATED = new RegExp(
  `(?:等级|级别|评级|定级|评定|评估|severity(?: is| of)?|rated(?: as)?|rates (?:it|this \\w+)(?: as)?)(?:均|被|评?定)?[为是：: “"「【]{0,4}(${WORD})(?![a-z于级])`,
  'i',
)
const IN_PASSING =
  /(超危|高危|中危|低危)(?!端口|操作|命令|服务)|(严重)(?:安全)?漏洞|\b(critical|high|medium|low)[- ](?:severity|risk)|\b(critical)(?: [\w-]+){0,4} (?:vulnerabilit|flaw)/i

/** The value under a label such as 危害等级. */
function ratingOf(value: string): Rating | null {
  const word = new RegExp(`(?<![a-z])(?:${WORD})(?![a-z])`, 'i').exec(value)?.[0] ?? ''
  return RATING_WORDS.find(([, words]) => new RegExp(`^(${words})$`, 'i').test(word))?.[0] ?? null
}

/** `stated` tells "评级为高危" from an adjective in passing. */
export function ratingIn(sentence: string): { rating: Rating; stated: boolean } | null {
  const stated = STATED.exec(sentence)?.[1]
  const rating = ratingOf(stated ?? IN_PASSING.exec(sentence)?.slice(1).find(Boolean) ?? '')
  return rating && { rating, stated: stated !== undefined }
}

const EXPLOITATION =
  /在野|野外(利用|攻击)|(被|遭到?|遭受)[^，]{0,14}(利用|用于[^，]{0,6}攻击)|(发现|监测到|捕获|出现|存在)[^，]{0,20}(利用[^，]{0,14}(攻击|行为|活动|事件)|攻击(行为|活动|事件|利用))|(已有|正在?)[^，]{0,10}利用[该此上]|in[- ]the[- ]wild|exploited|exploitation|under (active )?attack|exploiting/i
const DENIAL =
  /[暂尚并还均]?未(?!授权|经|修复|升级|认证|打)|没有|[暂尚]无|无在野|不存在|\b(no|not|never|unaware|none)\b|n't/i
const SUPPOSITION =
  /可能|或将|一旦|如果?(?!下)|若|是否|防止|防范|避免|以免|谨防|易|可以?被|风险|成功利用|利用后|排查|检查|\b(could|can|may|might|if|whether|likely|successful|would|prevent|expected)\b/i
const ACTUAL =
  /在野|野外|已|正|发现|监测到|捕获|出现|wild|active|being|been|known|observed|evidence|report|aware|seen|detected|exploiting|was exploited/i

/** `null` when the sentence does not say, or only supposes. */
export function exploitedIn(sentence: string): boolean | null {
  let said: boolean | null = null
  for (const clause of sentence.split(/[，；;]|但|且|, (?:but|and|although) | but /)) {
    const found = EXPLOITATION.exec(clause)
    if (!found) continue
    const upTo = clause.slice(0, found.index + found[0].length)
    const after = clause.slice(upTo.length)
    if (
      DENIAL.test(upTo) ||
      /^[^，]{0,8}(未发现|暂无|未知|[：:] ?[无否])|^[\w ]{0,20}(\bnot\b|: no)/i.test(after)
    )
      said ??= false
    else if (!SUPPOSITION.test(upTo) && !/^(利用)?的?(风险|可能)/.test(after) && ACTUAL.test(clause))
      return true
  }
  return said
}

/** The value under a label such as 在野利用状态. */
function exploitedOf(value: string): boolean | null {
  if (/^(未知|不详|unknown)/i.test(value)) return null
  if (/^(否|无|暂?未|暂无|尚未|不存在|no\b|none|not\b)/i.test(value)) return exploitedIn(value) === true
  return /^(是|有|存在|已发现|已出现|yes|active|detected)[。.]?$/i.test(value) || exploitedIn(value)
}
