// Notices run ranges together, and copying a web page drops the breaks between them.

const LONGEST = 2000
/** Words that belong to the version before them. */
const SUFFIX =
  '(?:sp|rc|cu|hf|u|p|r|m|h|mr|fp|pl|sr|eap|ga|beta|alpha|update|patch|build|hotfix|lts|esr|final|release|snapshot|preview|fips|ndcpp|service|and|or|to|through|before|prior|earlier|later|versions?|all|from|up|only|is|are|ver|v|x)(?![a-z])'
/** Where a range may end: its last version, and the words that close it. */
const END = String.raw`(?<=\d(?:\.[x*]|[a-z]{1,2}|\*|[)\]]|\([^()]{1,12}\))?(?: ?(?:版本?|系列|[及或]?(?:以|之|更)[前后上下早低高]的?|所有|全部)){0,4})`
const LATIN_NAME = String.raw`(?!${SUFFIX})[a-z][\w.:/+-]*`
const CHINESE_NAME = String.raw`(?![及或和与至到在从自且并以之更均都等的版系不包含除大小低高早所全补安]|增量)\p{sc=Han}{2}`
const HAS_VERSION = /\d\.[\dx*]|[<>≤≥=] ?(?:v|(?:update|su|cu|sp|patch) ?)?\d|\bv\d|版本/i
const BREAK = new RegExp(
  [
    String.raw`${END} ?(?:[、,;]|以及|[和及与]| and )? ?(?=(?<![a-z\d._-])${LATIN_NAME})`,
    `${END} ?(?:[、,;]|以及|[和及与] ?| )(?=${CHINESE_NAME})`,
  ].join('|'),
  'giu',
)
const BETWEEN = /(?<![\w.])v?\d[\w.-]* ?(?:(?:<=?|≤)[^<≤]{2,80}|>=[^<≤\d]{2,60})(?:<=?|≤) ?v?\d/gi

/** One piece for each product that a line names, and for each `1.0 <= name < 2.0`. */
export function splitLine(written: string): string[] {
  if (written.length > LONGEST) return [written]
  return partGlued(written)
    .split('\n')
    .flatMap((line) =>
      splitAt(
        line,
        [...line.matchAll(BETWEEN)].map(({ index }) => [index, index]),
      ),
    )
    .flatMap((line) =>
      splitAt(
        line,
        // The same length as the line, so that places carry over.
        [...line.replace(/[（），；]/g, (sign) => sign.normalize('NFKC')).matchAll(BREAK)]
          .map(({ 0: gap, index }): Gap => [index, index + gap.length])
          .filter(([at]) => !isInName(line, at)),
      ),
    )
    .map((piece) => piece.replace(/^[\s,，、]+|[\s,，、]+$/g, ''))
    .filter(Boolean)
}

const RUN_ON = new RegExp(String.raw`\d(?![a-z]?${SUFFIX})[a-z]{3}`, 'i')

/** A word that is no part of a version touches one of its numbers, as in "2.4.1nginx". */
export function runsOn(version: string): boolean {
  return RUN_ON.test(version)
}

type Gap = [start: number, end: number]

/** In "1.0 <= U8 Cloud <= 5.0" the number is part of the name. */
function isInName(line: string, at: number): boolean {
  return (
    /[<≤]=? ?\p{L}[^<≤.]{0,40}$/u.test(line.slice(Math.max(at - 50, 0), at)) &&
    /^[^<≤.]{1,40}[<≤]/.test(line.slice(at, at + 50)) &&
    /^v?\d/i.test(line)
  )
}

/** Only where both sides have a version. */
function splitAt(line: string, gaps: Gap[]): string[] {
  const pieces: string[] = []
  let from = 0
  for (const [start, end] of gaps) {
    const piece = line.slice(from, start)
    if (!HAS_VERSION.test(piece) || !HAS_VERSION.test(line.slice(end))) continue
    pieces.push(piece)
    from = end
  }
  return [...pieces, line.slice(from)]
}

/** Puts back the break in "1.6.7Roundcube" and "≤ 6.0.276.4.0 ≤", and the space in "PHP8.3". */
export function partGlued(written: string): string {
  // VMware names a release by its image: ESXi80U3d-24585383 is 8.0 U3d.
  const text = written
    .replace(/(?<=\d\.\d) ?未(?:打|安装) ?(ESXi\d\dU[\w-]{8,14}) ?补丁/g, ' < $1')
    .replace(
      /ESXi(\d)(\d)(U\d[a-z]{0,2})-\d{8}(?=([A-Z])?)/g,
      (_, major, minor, update, next) => `${major}.${minor} ${update}${next ? '\n' : ''}`,
    )
  const first = /^(?:v?\d[\w.-]{0,20} ?(?:<=?|≤) ?)?([a-z]{2,}[.:-]?[a-z]*)/i
    .exec(text)?.[1]
    ?.replace('.', '\\.')
  const again = first && !new RegExp(`^${SUFFIX}`, 'i').test(first) ? `|${first}` : ''
  return text
    .replace(
      new RegExp(
        String.raw`(?<=\d\.(?:\d{1,9}|x)[\w./-]{0,12}|[<≤=] ?(?:(?:SU|CU|SP|Update) ?\d{1,2}|\d{3,6})|\d[)）][A-Z]\d)(?<=[\dx]|\d[a-z]{1,2}(?=[A-Z][a-z]{2}))(?=[A-Z][A-Za-z]{2}|version ?[<≤]${again})`,
        'g',
      ),
      (_, at: number) =>
        new RegExp(`^${SUFFIX}(?<!version(?= ?[<≤]))`, 'i').test(text.slice(at, at + 12)) ? '' : '\n',
    )
    .replace(
      /(?<=[<≤=] ?|[a-z]{3} ?(?=v?(?:\d+\.){4}))v?\d[\w.-]{4,40}(?= ?(?:<=?|≤|>=)[^<≤\n]{2,80}(?:<=?|≤) ?v?(\d[\d.]*))/gi,
      (glued, end: string) => partNumbers(glued, end, /^v?(\d+\.\d+)/.exec(text)?.[1]),
    )
    .replace(new RegExp(String.raw`(?<= \d{1,4})(?=${again.slice(1) || '$.'})`, 'g'), '\n')
    .replace(/(?<=\d\.\d.{0,14}) \d{1,2}、 ?(?=[A-Z][A-Za-z-]{2})/g, '\n')
    .replace(/(?<=\d ?\(?LTS\)?)(?=\d+\.\d[\d.]{0,12} ?[<≤])/g, '\n')
    .replace(/(?<=\b(?:mac|i|iPad)OS)(?=[A-Z][a-z]{3})/g, ' ')
    .replace(/(?<=\p{sc=Han}(?!SP|RC)[A-Z][A-UW-Z])(?=\d+\.\d)/gu, ' ')
    .replace(/(?<=[a-z]{3}) ?v\.(?=\d+\.\d)/g, ' v')
    .replace(
      new RegExp(String.raw`(?<![\w.]|\d-)(?!${SUFFIX})([a-z]{3,30}|log4j)-?(?=v?\d+\.[\dx])`, 'gi'),
      (_, name: string) => (/[a-z]V$/.test(name) ? `${name.slice(0, -1)} V` : `${name} `),
    )
}

/**
 * The second version starts the range that `end` closes, so it has the same first number or one just below,
 * or else starts as the list did, at `opening`.
 */
function partNumbers(glued: string, end: string, opening = ''): string {
  const major = Number.parseInt(end, 10)
  for (const start of [
    end.split('.', 2).join('\\.'),
    `${major}\\.[\\dx]`,
    `${major - 1}\\.\\d`,
    opening.replaceAll('.', '\\.'),
  ].filter(Boolean)) {
    const all = [...glued.matchAll(new RegExp(String.raw`(?<=\d\.[\w.-]*\d)(?=v?${start})`, 'gi'))]
    // The first has as many numbers as `end`.
    const cuts =
      all.length > 1
        ? all.filter(({ index }) => glued.slice(0, index).split('.').length === end.split('.').length)
        : all
    const [cut] = cuts
    if (cut && cuts.length === 1) return `${glued.slice(0, cut.index)}\n${glued.slice(cut.index)}`
  }
  return glued
}
