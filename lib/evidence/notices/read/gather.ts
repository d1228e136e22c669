import { declaration } from './declarations'
import { type Entry, sentencesOf } from './entries'
import { type FlawName, keyOf, type Mention, mentionsIn, sameProduct, schemeOf, withoutIds } from './mentions'
import type { Found } from './reading'

/** A sentence or a value, with the entry that it is part of. */
export interface Statement {
  text: string
  entry: Entry
  /** What shows which flaw it is about: an id in it, or the section or row that it is in. */
  tie: 'id' | 'section' | null
}

export interface Gathered {
  ids: Found[]
  name: (FlawName & { passage: string }) | null
  /** It has a numbered heading, a label or a row of its own, or a bare line. `null` if only a sentence names it. */
  standing: 'section' | 'line' | null
  /** A sentence lists it beside another. */
  listed: boolean
  background: boolean
  /** A sentence brings it in as one more flaw, which has no id. */
  isFurther?: boolean
  statements: Statement[]
}

/** The flaws that the lines from here on are about, and what ends that. */
interface Section {
  flaws: Gathered[]
  depth: number
  row: number | null
  isInList: boolean
}

/** A version at the end of one flaw's clauses, with no verb, may begin the next flaw's. */
const DANGLING =
  /[，；;](?:(?!影响|存在|修复|affect)[^，；;]){0,100}\d\.\d(?:(?!影响|存在|修复|affect)[^，；;]){0,100}[，；;]$/
const FURTHER = /还存在另一[个处]|漏洞[（(](?:[暂尚]?无|[暂尚]?未分配) ?CVE/
/** "由于Acme受到Zorp注入漏洞（CVE-…）的影响" */
const CAUSE = /受到?[^，。]{0,60}CVE-[\d-]+[）)]?(?:漏洞)?的?影响/
const ALL_OF_THEM = /(上述|以上|这些).{0,5}漏洞|均[为属已被]|\b(these|both)\b/i

/** Sorts what a notice says by flaw. `general` is what it says of none in particular. */
export function gather(entries: Entry[]): { flaws: Gathered[]; general: Statement[] } {
  const flaws: Gathered[] = []
  const general: Statement[] = []
  let open: Section | null = null
  const idFields = entries.filter(({ label, heading }) => label === 'id' && /CVE/.test(heading))
  const hasNoCve = idFields.length > 0 && idFields.every(({ text }) => /^暂?无$/.test(text))
  for (const [index, entry] of entries.entries()) {
    if (entry.field === 'document') continue
    if (
      open &&
      ((entry.numbered && entry.depth <= open.depth) || (open.row !== null && entry.row !== open.row))
    )
      open = null
    // A heading for the whole notice ends the last flaw's section, where that has no number to go by.
    if (
      open &&
      (listsForAll(entry, open.flaws, flaws) ||
        (open.isInList && entry.row === null && entry.field !== 'versions'))
    )
      open = null
    const current: Gathered[] = open?.flaws ?? []
    const declared = declaration(entry, entries.slice(index + 1, index + 4), current.length > 0)
    if (declared.length > 0) {
      const [only] = current
      const adds =
        only &&
        current.length === 1 &&
        declared.length === 1 &&
        (entry.label !== null ||
          (isBareId(entry) &&
            only.ids.length === 0 &&
            only.standing === 'section' &&
            only.statements.length < 3)) &&
        declared.every((mention) => completes(mention, only))
      const named: Gathered[] = declared.map((mention) =>
        record(
          flaws,
          mention,
          entry.passage,
          entry.numbered || entry.label !== null ? 'section' : 'line',
          adds || (mention === declared[0] && entry.label === 'id' && only?.ids.length === 0)
            ? only
            : undefined,
        ),
      )
      // Several ids under one heading are all in its product.
      if (entry.label === 'id' && only?.name && named[0] === only)
        for (const flaw of named) flaw.name ??= { ...only.name, text: '' }
      // A title heads no section: what follows it is about all of the notice's flaws.
      if (!adds && (index > 0 || entry.numbered || entry.label !== null || withIds(declared)))
        open = {
          flaws: named,
          depth: entry.depth - Number(entry.numbered && entry.label !== null),
          row: entry.row,
          // "CVE-…" above some of the versions heads only those.
          isInList:
            entry.field === 'versions' &&
            entry.label === null &&
            !entry.numbered &&
            named.every(({ statements }) => statements.length > 0),
        }
    }
    let subject = open?.flaws ?? []
    const inEntry = new Set<Gathered>()
    for (const text of sentencesOf(entry.text).flatMap(byFlaw)) {
      const mentions = declared.length > 0 && text === entry.text ? [] : mentionsIn(text)
      const named = mentions.flatMap((mention) => {
        // In a list of versions, an id after a version is a remark on it: "< 4.4（已修复CVE-…的除外）".
        const isRemark =
          entry.field === 'versions' &&
          /^(?:(?!CVE).)*\d\.\d.*(?:[（(][^）)]*|未(?:安装|修复|打).{0,6}|除非.{0,6})CVE-/.test(
            text.slice(0, 300),
          ) &&
          (open !== null || /补丁|修补/.test(text))
        const isCause = hasNoCve && mention.ids.length > 0 && CAUSE.test(text)
        const background = mention.background || entry.field === 'references' || isRemark || isCause
        if (mention.ids.length === 0 && mention.name?.type && mentions.length === 1 && FURTHER.test(text)) {
          const known = flaws.length
          const flaw = record(flaws, mention, text, null)
          flaw.isFurther ||= known > 0 && flaws.length > known
          return [flaw]
        }
        const [only] = subject
        const inSection = only && open && subject.length === 1
        // Within a flaw's own section, or the advice, a name with no id is a turn of phrase.
        if (
          mention.ids.length === 0 &&
          (inSection || background || entry.field === 'fix' || entry.field === 'indicators')
        )
          return inSection ? [] : flaws.filter((flaw) => sameName(flaw, mention))
        const own =
          inSection && !background && only.ids.length === 0 && (mentions.length === 1 || isIdList(text))
        const flaw = record(flaws, { ...mention, background }, text, null, own ? only : undefined)
        flaw.listed ||= mentions.length > 1
        return background ? [] : [flaw]
      })
      for (const flaw of named) inEntry.add(flaw)
      // The heading stands for all the ids that its section gives it.
      const [head] = open?.flaws ?? []
      if (open && head?.name && named[0] === head && isIdList(text)) {
        for (const flaw of named) flaw.name ??= { ...head.name, text: '' }
        open.flaws = [...new Set([...open.flaws, ...named])]
      }
      if (named.length > 0) subject = named
      else if (ALL_OF_THEM.test(text) && !open) subject = [...inEntry]
      const hasId =
        named.length > 0 &&
        mentions.some(({ ids, background }) => ids.length > 0 && !background) &&
        !DANGLING.test(text)
      const inSection = open !== null && subject === open.flaws
      const statement: Statement = { text, entry, tie: hasId ? 'id' : inSection ? 'section' : null }
      for (const list of subject.length > 0 ? subject.map(({ statements }) => statements) : [general])
        list.push(statement)
      // "CVE-…还影响以下版本：" heads the lines after it.
      const heads =
        /(影响|版本|范围).{0,20}[：:]$/.test(text) ||
        (entry.field === 'versions' && entry.row === null && /^CVE-[\d-]+ ?受?影响的?(版本|范围)/.test(text))
      if (hasId && (open || entry.field === 'versions') && heads)
        open = { depth: entry.depth, row: null, isInList: true, ...(open as Section | null), flaws: named }
    }
  }
  return { flaws, general }
}

function isBareId({ text, numbered }: Entry): boolean {
  return !numbered && withoutIds(text) === ''
}

function isIdList(text: string): boolean {
  return /编号(?:分别)?[为是：: ]{1,3}CVE-[\d-]+ ?[、/&和及与] ?CVE-/.test(text)
}

function withIds(mentions: Mention[]): boolean {
  return mentions.some(({ ids }) => ids.length > 0)
}

/** Several flaws have been set out, and none of the others had versions of its own. */
function listsForAll({ label, row }: Entry, current: Gathered[], flaws: Gathered[]): boolean {
  const earlier = flaws.filter((flaw) => flaw.standing && flaw.ids.length > 0 && !current.includes(flaw))
  const hasOwn = ({ statements }: Gathered): boolean =>
    statements.some(({ entry }) => entry.field === 'versions')
  const products = current.map(({ name }) => name?.product ?? '')
  const isAlike = ({ name }: Gathered): boolean =>
    !name?.product || products.some((each) => sameProduct(each, name.product))
  return (
    label === 'versions' &&
    row === null &&
    earlier.length > 0 &&
    earlier.every(
      (flaw) => isAlike(flaw) && !hasOwn(flaw) && flaw.statements.some(({ tie }) => tie === 'section'),
    ) &&
    !current.some(hasOwn)
  )
}

/** Splits "A已遭利用，B暂未发现利用" where each clause has a flaw of its own. */
function byFlaw(sentence: string): string[] {
  const parts: string[] = []
  let hasFlaw = false
  for (const clause of sentence.split(/(?<=[，；;])(?![^（(]{0,60}[）)])/)) {
    const names = mentionsIn(clause).some(
      ({ ids, name, background }) =>
        !background && (name?.type || (ids.length > 0 && !/对应|编号|即|又称/.test(clause))),
    )
    parts.push((names || ALL_OF_THEM.test(clause)) && hasFlaw ? clause : (parts.pop() ?? '') + clause)
    hasFlaw ||= names
  }
  return parts
}

/** A label may supply what the flaw that is being described still lacks. */
function completes({ ids, name }: Mention, flaw: Gathered): boolean {
  const clashes = ids.some((id) =>
    flaw.ids.some(({ value }) => value !== id && schemeOf(value) === schemeOf(id)),
  )
  return !clashes && (!name || !flaw.name || keyOf(name.text) === keyOf(flaw.name.text))
}

function sameName(flaw: Gathered, { name }: Mention): boolean {
  if (!name || !flaw.name) return false
  if (keyOf(name.text) === keyOf(flaw.name.text)) return true
  const [a, b] = [keyOf(name.type), keyOf(flaw.name.type)]
  return (
    a !== '' && b !== '' && (a.includes(b) || b.includes(a)) && sameProduct(name.product, flaw.name.product)
  )
}

function record(
  flaws: Gathered[],
  mention: Mention,
  passage: string,
  standing: Gathered['standing'],
  into?: Gathered,
): Gathered {
  const { ids, name, background } = mention
  const byId = flaws.find(
    (flaw) =>
      flaw.ids.some(({ value }) => ids.includes(value)) && completes({ ...mention, name: null }, flaw),
  )
  // Two headings with different words are two flaws, however alike.
  const byName = (flaw: Gathered): boolean =>
    !background &&
    completes(standing && flaw.standing ? mention : { ...mention, name: null }, flaw) &&
    sameName(flaw, mention)
  let flaw = byId ?? into ?? flaws.find(byName)
  if (
    byId &&
    into &&
    byId !== into &&
    completes({ ids: byId.ids.map(({ value }) => value), name: null, background }, into)
  ) {
    // The section's flaw proves to be one that an earlier sentence gave by id.
    into.ids.push(...byId.ids)
    into.listed ||= byId.listed
    into.statements.unshift(...byId.statements)
    flaws.splice(flaws.indexOf(byId), 1)
    flaw = into
  }
  if (!flaw) {
    flaw = { ids: [], name: null, standing, listed: false, background, statements: [] }
    flaws.push(flaw)
  }
  for (const value of ids) if (!flaw.ids.some((id) => id.value === value)) flaw.ids.push({ value, passage })
  if (
    name &&
    (!flaw.name ||
      (standing && !flaw.standing) ||
      (standing === 'section' && flaw.standing === 'line') ||
      (flaw.name.type === '' && name.type !== ''))
  )
    flaw.name = { ...name, passage }
  // Flaws are listed in the order of their sections, whichever the summary named first.
  if (standing && !flaw.standing) flaws.push(...flaws.splice(flaws.indexOf(flaw), 1))
  if (flaw.standing !== 'section') flaw.standing = standing ?? flaw.standing
  flaw.background &&= background
  return flaw
}
