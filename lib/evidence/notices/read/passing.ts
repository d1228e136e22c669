import type { Gathered, Statement } from './gather'
import { sameProduct } from './mentions'

// An article about one flaw cites others: earlier ones, those fixed on the same day, and other news.

/** What a notice's title says of its flaws. */
export interface Headline {
  ids: string[]
  /** It names one flaw, by its id or its weakness. */
  isOfOne: boolean
  /** It speaks of several, or there is none to go by. */
  isOfSeveral: boolean
}

const LOOKS_BACK =
  /^(?:今年|去年|20\d\d年)?[\d一二三四五六七八九十]{1,2}月[份底初]?，|(?:以前|先前|此前|过去)的漏洞|当时|披露前|[已它]于[\d年]{1,7}月[^，。]{0,30}(?:修[复补]|解决)/
/** In lines. */
const NEAR = 4

/** Those of `flaws` that the notice only cites. They are still offered, unticked. */
export function findPassing(flaws: Gathered[], general: Statement[], headline: Headline): Gathered[] {
  const main = findMain(flaws, headline)
  return flaws.filter((flaw) => main && flaw !== main && isInPassing(flaw, main, general, headline))
}

/** The flaw of the title's id, or else the only one that is set out, or else the one that is named most. */
function findMain(flaws: Gathered[], { ids: titled }: Headline): Gathered | undefined {
  const setOut = flaws.filter(({ standing }) => standing === 'section')
  if (titled.length > 0) return flaws.find(({ ids }) => ids.some(({ value }) => titled.includes(value)))
  const count = ({ statements }: Gathered): number => statements.filter(({ tie }) => tie === 'id').length
  const [first, ...rest] = flaws.filter(({ ids }) => ids.length > 0)
  const most = first && rest.find((flaw) => count(flaw) > 2 * count(first) + 1)
  return setOut.length > 1 ? undefined : (setOut[0] ?? most ?? first)
}

export function hasVersions({ statements }: Gathered): boolean {
  return statements.some(({ entry, text }) => entry.field === 'versions' && /\d\.[\dx]/.test(text))
}

function isInPassing(flaw: Gathered, main: Gathered, general: Statement[], headline: Headline): boolean {
  const says = (pattern: RegExp, statements = flaw.statements): boolean =>
    statements.some(({ text }) => pattern.test(text))
  const yearOf = ({ ids }: Gathered): number => Number(/-(\d{4})/.exec(ids[0]?.value ?? '')?.[1])
  if (headline.isOfSeveral || flaw.ids.some(({ value }) => headline.ids.includes(value))) return false
  // The titles of the publisher's other articles have nothing under them.
  if (flaw.standing === 'line' && !sameProduct(flaw.name?.product ?? '', main.name?.product ?? ''))
    if (/^[【[]|[|｜丨]/.test(flaw.ids[0]?.passage ?? '') && !hasVersions(flaw)) return true
  if (flaw.standing === 'section' || flaw.ids.length === 0 || says(/排查|一并/)) return false
  if (yearOf(main) - yearOf(flaw) > (flaw.standing || hasVersions(flaw) ? 4 : 1)) return true
  if (flaw.standing || hasVersions(flaw)) return false
  if (
    says(new RegExp(`^(?:\\S )?(?:CVE-[\\d-]+[/、 ]+)*${flaw.ids[0]?.value}(?:[/、 ]+CVE-[\\d-]+)* ?[：:]`))
  )
    return false
  const isBeside = flaw.statements.some(
    ({ text }) =>
      (headline.ids.length === 0 || /两个(?:高危|严重)漏洞/.test(text)) &&
      main.ids.some(({ value }) => text.includes(value)) &&
      !/[结配]合|联合|组合|串联/.test(text),
  )
  if (says(LOOKS_BACK) && !(isBeside && says(/^20\d\d年/))) return true
  if (isBeside) return false
  if (says(/\d\.[\dx].*影响|\d\.\d.{0,12}版本.{0,8}存在|影响.*\d\.[\dx]|第[二三四五]个漏洞|^另外?一个漏洞/))
    return false
  const all = [...general, ...main.statements, ...flaw.statements]
  if (says(/(?:这些|上述|以上|两个)漏洞.{0,6}(?:修复|影响|补丁)/, all)) return false
  // Under a title that leaves it open, an article brings in its own flaws together, or says that they exist.
  const [first = 0, own = 0] = [main, flaw].map(({ statements }) => statements[0]?.entry.line)
  if (!headline.isOfOne)
    return (
      (own - first > NEAR || says(/还[^，。]{0,10}(?:修[复补]|发现)了另/)) &&
      !says(/存在(?![^，。]*利用代码)/)
    )
  // What else was fixed or found is news, and a flaw that also exists is one to check.
  return says(/修[复补]了|[公发]布了|[披揭]露[了的]|曝出/) || !says(/此外|同时|另|还|分别|\balso\b/)
}
