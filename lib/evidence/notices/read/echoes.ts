import type { Gathered, Statement } from './gather'
import { type FlawName, keyOf, sameProduct, schemeOf } from './mentions'
import { findPassing, hasVersions } from './passing'

const SEVERAL =
  /多个|多款(?!产品\S{2,8}漏洞)|补丁日|多产品|多项|多处|多漏洞|系列漏洞|[两三四五六七八九十\d]个\S{0,4}漏洞|等漏洞|漏洞[和及与、]/
const LIST_ITEM = /^[（(]?\d+[.、)）]/

/** The name in a notice's first lines, and the ids beside it. */
export interface Title {
  name: (FlawName & { passage: string }) | null
  ids: string[]
}

/**
 * A title or a summary names a flaw in other words, under another id, or several at once. That is no further
 * flaw. What was said of an echo goes to the flaw that it repeats, or else to `general`.
 */
export function withoutEchoes(all: Gathered[], general: Statement[], title: Title): Gathered[] {
  const isOfOne =
    title.name !== null &&
    (title.name.type !== '' || title.ids.length === 1) &&
    !SEVERAL.test(title.name.passage) &&
    title.ids.length <= 1
  // "CVE-… 代码执行漏洞" has its product in a field below.
  for (const flaw of all) {
    const field = flaw.statements.find(({ entry, tie }) => tie === 'section' && entry.label === 'product')
    if (flaw.name && !flaw.name.product && field && field.text.length < 60)
      flaw.name = { ...flaw.name, product: field.text.replace(/^.*[：:]/, '') }
  }
  const isRoundUp = all.filter((flaw) => flaw.standing === 'section' && hasVersions(flaw)).length > 2
  const isFirm = (flaw: Gathered): boolean =>
    flaw.ids.length > 0 ||
    flaw.isFurther === true ||
    (flaw.standing === 'section' &&
      (!SEVERAL.test(flaw.name?.text ?? '') || (isRoundUp && hasVersions(flaw))))
  let kept = all.filter((flaw) => !flaw.background && isFirm(flaw))
  const aliases = pairOwnNumbers(kept)
  for (const flaw of [...kept]) {
    const twin =
      kept.find((other) => other === aliases.get(flaw)) ??
      kept.find((other) => other !== flaw && repeats(flaw, other, kept, title, isOfOne))
    if (!twin) continue
    kept = kept.filter((other) => other !== flaw)
    twin.statements.push(...flaw.statements.filter((each) => !twin.statements.includes(each)))
    twin.name = twin.name?.product ? twin.name : (flaw.name ?? twin.name)
    // A mistyped id is still offered, unticked.
    if (flaw.ids.some((id) => hasScheme(twin, id.value))) flaw.background = true
    else twin.ids.push(...flaw.ids)
  }

  // Beside the flaw that the notice is about, one that a sentence drops in passing is only cited.
  const isOfSeveral = !title.name || SEVERAL.test(title.name.passage) || title.ids.length > 1
  for (const flaw of findPassing(kept, general, { ids: title.ids, isOfOne, isOfSeveral })) {
    flaw.background = true
    general.push(...flaw.statements)
  }
  kept = kept.filter(({ background }) => !background)

  const rank = ({ name, standing }: Gathered): number =>
    Number(name?.type !== '') * 2 + Number(standing !== null)
  const loose = all.filter((flaw) => !flaw.background && !isFirm(flaw)).sort((a, b) => rank(b) - rank(a))
  for (const flaw of loose) {
    const { name, listed, standing } = flaw
    const nameless = kept.filter((other) => !other.name?.product)
    const alike = kept.filter((other) => sameProduct(other.name?.product ?? '', name?.product ?? ''))
    const isSpecific = name !== null && name.type !== '' && !SEVERAL.test(name.text)
    const isInTitle = name?.passage === title.name?.passage
    // Where every flaw that was set out has an id, another wording of the same product is no further one.
    const isReworded =
      kept.length > 0 &&
      kept.every(({ ids }) => ids.length > 0) &&
      (isInTitle ||
        (standing === null &&
          !/[A-Za-z]/.test(name?.product ?? '') &&
          !/存在|漏洞[、和及与]|[、和及与].{2,30}漏洞/.test(name?.passage ?? '')) ||
        nameless.length > 0 ||
        (standing === null && kept.some((other) => namesPart(other.name, name))) ||
        (!isSpecific && kept.some(hasVersions)) ||
        (!listed && kept.some((other) => isOfKind(other.name, name))))
    const standsApart = isReworded
      ? false
      : isOfOne
        ? isSpecific &&
          alike.length === 0 &&
          nameless.length === 0 &&
          /另外?|此外|同时/.test(name.passage) &&
          name.passage.includes(`${name.product}存在`)
        : (isSpecific && listed) ||
          (isSpecific &&
            standing !== null &&
            !isInTitle &&
            nameless.length === 0 &&
            !alike.some((other) => isAlike(other.name, name))) ||
          (alike.length === 0 &&
            nameless.length === 0 &&
            ((listed && !kept.some(({ ids }) => ids.length > 0)) || (isSpecific && !isInTitle)))
    if (kept.length === 0 || standsApart) {
      kept.push(flaw)
      continue
    }
    // A sentence far into an article may speak of any product's flaws.
    const isOurs =
      name?.type !== '' || !title.name || keyOf(title.name.passage).includes(keyOf(name.product).slice(0, 4))
    for (const other of alike.length === 0 && name && isOurs ? nameless : []) {
      // Of several ids it can lend each its product, but not its name.
      other.name = name && { ...name, text: other.name?.text ?? (nameless.length === 1 ? name.text : '') }
    }
    const [only] = kept.length === 1 ? kept : alike.length === 1 && !isInTitle && isSpecific ? alike : []
    if (only) only.statements.push(...flaw.statements)
    else general.unshift(...flaw.statements)
  }
  return all.filter((flaw) => kept.includes(flaw) || flaw.background)
}

/** `flaw` is `other` again: with no id, with an id of another kind, or with a slip in its id. */
function repeats(flaw: Gathered, other: Gathered, firm: Gathered[], title: Title, isOfOne: boolean): boolean {
  const [id, theirs] = [flaw.ids[0]?.value, other.ids[0]?.value]
  if (!theirs || flaw.isFurther) return false
  const isOnlyPair = firm.length === 2 && isOfOne
  if (!id)
    return (
      // A heading that names no weakness stands for the flaws that its section lists.
      (flaw.name?.type === '' &&
        /(?:高危|严重)漏洞$/.test(flaw.name.text) &&
        !hasVersions(flaw) &&
        sameProduct(flaw.name.product, other.statements.map(({ text }) => text).join())) ||
      (isOnlyPair && (!other.name?.product || other.standing !== 'section')) ||
      (isAlike(flaw.name, other.name) && (other.standing !== 'section' || !hasVersions(flaw)))
    )
  if (!flaw.ids.some(({ value }) => hasScheme(other, value)))
    return isOnlyPair || id.slice(id.indexOf('-')) === theirs.slice(theirs.indexOf('-'))
  const isSame = (!flaw.name || isAlike(flaw.name, other.name)) && !(hasVersions(flaw) && hasVersions(other))
  // The one flaw of the title has the versions under its own field of ids, whichever id that gives.
  if (isOnlyPair && title.ids.includes(theirs) && !flaw.name?.product && !hasList(other) && hasList(flaw))
    return true
  const serial = (each: string): string => each.slice(each.lastIndexOf('-'))
  return (
    // Two items of one list are two flaws, however alike their ids.
    ![flaw, other].every(({ ids }) => LIST_ITEM.test(ids[0]?.passage ?? '')) &&
    title.ids.includes(theirs) &&
    !title.ids.includes(id) &&
    (serial(id) === serial(theirs) || id.startsWith(theirs) || (isOfOne && isSlip(id, theirs) && isSame))
  )
}

/** A publisher lists its own numbers in one row and the CVE ids in another, in the same order. */
function pairOwnNumbers(flaws: Gathered[]): Map<Gathered, Gathered> {
  const [own = [], known = []] = ['XVE', 'CVE'].map((scheme) =>
    flaws.filter(({ ids }) => ids.length === 1 && schemeOf(ids[0]?.value ?? '') === scheme),
  )
  const pairs = own.flatMap((flaw, place): [Gathered, Gathered][] => {
    const other = known[place]
    const [ours, theirs] = [flaw.name?.product, other?.name?.product]
    return other && (!ours || !theirs || sameProduct(ours, theirs)) ? [[flaw, other]] : []
  })
  return new Map(pairs.length === own.length && own.length === known.length ? pairs : [])
}

/** One digit differs, or two changed places. Neighbours in a series differ only in their last. */
function isSlip(one: string, other: string): boolean {
  const places = [...one].flatMap((digit, at) => (digit === other[at] ? [] : at))
  const [first = 0, second] = places
  if (one.length !== other.length || places.length > 2) return false
  return second === undefined
    ? first < one.length - 1
    : one[first] === other[second] && one[second] === other[first]
}

function hasList({ statements }: Gathered): boolean {
  return statements.some(({ entry }) => entry.field === 'versions')
}

/** The same weakness, in a product of the same maker. */
function isOfKind(one: FlawName | null, other: FlawName | null): boolean {
  if (!one || !other) return false
  const [a, b] = [keyOf(one.type), keyOf(other.type)]
  const maker = ({ product }: FlawName): string => keyOf(product).slice(0, 4)
  return maker(one) === maker(other) && a !== '' && b !== '' && (a.includes(b) || b.includes(a))
}

/** `part` is the module that `whole` is named after, in a sentence's words. */
function namesPart(whole: FlawName | null, part: FlawName | null): boolean {
  const latin = keyOf(part?.product ?? '').replace(/[^a-z\d]/g, '')
  return latin.length > 3 && keyOf(whole?.text ?? '').includes(latin) && whole?.type === part?.type
}

function hasScheme({ ids }: Gathered, id: string): boolean {
  return ids.some(({ value }) => schemeOf(value) === schemeOf(id))
}

function isAlike(one: FlawName | null, other: FlawName | null): boolean {
  if (!one || !other || !sameProduct(one.product, other.product)) return false
  const [a, b] = [keyOf(one.type), keyOf(other.type)]
  return a.includes(b) || b.includes(a)
}
