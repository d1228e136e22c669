/** Each version on a line is replaced by one private-use character, so that patterns stay short. */
export const MARK = '[\\uE000-\\uF8FF]'
const FIRST_MARK = 0xe000

export interface Marked {
  mark: string
  version: string
  /** Set by a note such as （不含）, which overrides the words around it. */
  inclusive: boolean | undefined
}

const UPDATE = String.raw`(?: ?(?:sp|su|u|update|patch|build|hotfix|hf|cu|fp|mr|pl|sr|eap|p|r|rc|beta|alpha) ?\d[a-z\d]*(?:\.\d+)*)*`
const NOTE = String.raw`(?: ?(?:版本?)? ?\((不?包?[含括]|inclusive|exclusive|including|excluding|included|excluded)\))?`
const VERSION = new RegExp(
  String.raw`(?<![a-z\d._]|[a-z]-)(?:v\.? ?|r(?=\d)|[a-z](?=\d+\.\d|\d{4}\w* ?(?:版本)?(?:[之以]前|及以下|及之前))|(?<=[<≤]=? ?)[a-z](?=\d{4}\w*$))?\d[a-z\d]*(?:[._](?:[a-z\d]+|\*)|-(?!v\d)[a-z\d]+|\((?:[a-z]{4}\.)?\d{1,3}[a-z]?\)[a-z]{0,3}\d{0,3}(?![a-z]{2}))*${UPDATE}${NOTE}`,
  'gi',
)
const JOINED = /(?<![\w.-]|[<>≤≥]=? ?)v?(\d+)(?:\.[\dx]+)+(?:[-.]?[a-z]+\d*)?(-)v?(\d+)\.\d/gi
const BEFORE_A_VERSION = /([<>=≤≥至到~于]|版本|\b(versions?|before|to|through|from|below))[ :]*$/i
const AFTER_A_VERSION =
  /^ *([<>≤≥至到~]|版本|[及或]?(以|之|更)[前后上下早]|(and|or) (earlier|prior|below|later)|to\b|through|before|prior)/i

/** 7-Zip, 1Panel, 360天擎. */
const STARTS_A_NAME = /^\d+[ -]?(?!(sp|u|update|patch|build|cu|p|r|rc|h) ?\d|and\b|or\b|[和或及版])\p{L}{2}/iu

export function markVersions(line: string): { skeleton: string; versions: Marked[] } {
  const versions: Marked[] = []
  const text = line
    .replace(new RegExp(MARK, 'g'), '?')
    // 8.0-8.5.1 is a range, and 14.1-8.50 and 13.1-49.15 are builds.
    .replace(JOINED, (whole, first: string, _, second: string) => {
      const distance = Number(second) - Number(first)
      return distance >= 0 && (distance <= 10 || /\.\w+\./.test(whole))
        ? whole.replace(/-(?=v?\d+\.\d$)/i, ' ~ ')
        : whole
    })
  const skeleton = text.replace(VERSION, (whole, note: string | undefined, index: number) => {
    const written = note ? whole.replace(/ ?(版本?)? ?\(.*/, '') : whole
    const [before, after] = [text.slice(0, index), text.slice(index + whole.length)]
    // A bare number is part of a name, as in Windows Server 2019, unless the words around it say otherwise.
    const isVersion =
      /^v|\.[\dx*]|^\d+u\d|^r\d+p\d|^\d{4}-\d\d-|^20\d\d[01]\d[0-3]\d$/i.test(written) ||
      (!/\p{L}/u.test(before) && !STARTS_A_NAME.test(written + after)) ||
      BEFORE_A_VERSION.test(before) ||
      (AFTER_A_VERSION.test(after) && !/^ *[<>≤≥]/.test(after))
    if (!isVersion) return whole
    const mark = String.fromCharCode(FIRST_MARK + versions.length)
    const version = written.replace(/^(?:v\.? ?|n(?=\d+\.\d))/i, '').replace(/(\.[x*])+$/i, '.*')
    versions.push({ mark, version, inclusive: note === undefined ? undefined : !/^(不|ex)/i.test(note) })
    return mark
  })
  return { skeleton, versions }
}

const V = `(${MARK})`
const NEXT = `(?= *${MARK})`
const REWRITES = (
  [
    ['版本号?|版|的|\\b(?:versions?|releases?|ver)\\b', ' '],
    [`(?<=(?:[<=≥]|${MARK}) *)(?:lts|esr)\\b`, ' '],
    [
      `(?<=[前下上后早低高]) *(?:所有|全部|各个?)|(?<=[及或和]) *所有|(?<=${MARK} *)[在中](?= *[<>\\uE000-\\uF8FF])`,
      ' ',
    ],
    [`(?<=${MARK} *)(?:开始|起)(?= *[到至])`, ' '],
    [`(?<![<>=])=+(?= *${MARK} *(?:至|到|~|–|-) *${MARK})`, ' '],
    [`介于 *${V} *[和与至到~-] *${V}`, '>=$1 <=$2'],
    [`${V} *[和与] *${V} *之间`, '>=$1 <=$2'],
    [`[[(] *-∞ *, *${V} *\\)`, '<$1'],
    [`[[(] *-∞ *, *${V} *\\]`, '<=$1'],
    [`≥|≧|=>|(?:[大高]于或?等于|不低于|不小于)${NEXT}`, '>='],
    [`(?:[小低早]于或?等于|不高于|不大于|不超过)${NEXT}`, '<='],
    [`\\[ *${V} *, *${V} *\\)`, '>=$1 <$2'],
    [`\\[ *${V} *, *${V} *\\]`, '>=$1 <=$2'],
    [
      `${V} *(?:(?:以?及|[或和])其? *(?:以下|以前|之前|之下|更早期?|更低|更旧|早期|较早|先前|此前)|以下|(?:and|or|&) +(?:all +)?(?:earlier|prior(?! +to)|below|before(?! *${MARK})|older|lower|previous))`,
      '<=$1',
    ],
    [`${V} *(?:之前|以前|前)`, '<$1'],
    [
      `${V} *(?:[及或和]其? *(?:以上|以后|之后|更高|更新)|以上|(?:and|or) +(?:later|above|newer|higher))`,
      '>=$1',
    ],
    [`${V} *(?:之后|以后)`, '>$1'],
    [
      `(?:[小低早]于|\\b(?:prior +to|before|below|(?:earlier|less|lower|older) +than|up +to,? +(?:but +)?(?:not +including|excluding),?))${NEXT}`,
      '<',
    ],
    [`\\b(?:up +to(?:,? +and +including,?)?|through|thru)${NEXT}`, '<='],
    [`(?:[从自]|\\b(?:starting +(?:from|in|with|at)|from|since))${NEXT}`, '>='],
    [`(?:[大高]于|\\bafter)${NEXT}`, '>'],
    [`(<=? *${MARK})\\+`, '$1'],
    [`${V}(?:\\+| *(?:起|开始))`, '>=$1'],
    ['>= *>=', '>='],
    [`${V} *(?:至|到|~|–|—+|-|to\\b) *(?=<)`, '$1 '],
    [`${V} *(?:至|到|~|–|—+|-|to\\b)${NEXT}`, '$1 <='],
    // What stands right before an upper bound is where the range starts.
    [`(?<![<>=] *)${V} *(?=<=? *${MARK})`, '>=$1 '],
  ] as const
).map(([pattern, replacement]): [RegExp, string] => [new RegExp(pattern, 'gi'), replacement])

/** Turns English and Chinese wording into `>=`, `>`, `<=` and `<` before each version. */
export function toOperators(skeleton: string): string {
  return REWRITES.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), skeleton)
}
