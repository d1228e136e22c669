import { compareDigits, compareNumbers, compareText } from './order'

/** A vendor's version: `R31 P3` has the series `r`, the numbers 31 and one step, `p` 3. */
export interface Version {
  series: string
  numbers: string[]
  steps: Step[]
  /** Written as a whole branch: `8.x`. */
  isBranch: boolean
}

interface Step {
  /** Empty for a number after a hyphen. */
  word: string
  numbers: string[]
}

const LONGEST = 100
/** Earliest first. */
const STAGES = ['lowest', 'alpha', 'beta', 'm', 'rc']
const OTHER_PRE_RELEASES = new Set(['dev', 'snapshot', 'pre', 'preview', 'canary', 'nightly', 'ea', 'eap'])
const UPDATES = new Set(['', ...'p sp u h r s cu su mr fp post build rev sr'.split(' ')])
const SPELLINGS = new Map(
  Object.entries({ milestone: 'm', cr: 'rc', update: 'u', patch: 'p', pl: 'p', hotfix: 'h', hf: 'h' }),
)
/** Editions and platforms, which leave a version's place as it is. */
const NEUTRAL =
  /(?<![a-z])(final|ga|release|stable|lts|esr|ee|ce|log|community|enterprise|x64|x86(_64)?|amd64|(32|64)[ -]?(bit|位))(?![a-z\d])|(企业|标准|专业|社区|正式|旗舰)?版本?/g

export function readVersion(written: string): Version | null {
  if (written.length > LONGEST) return null
  const text = written
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^release\.(?=\d)/, '')
    .replace(NEUTRAL, '')
    .replace(/^[\s:]*(version|ver\.?|v\.?|go)? ?(?=\d)/, '')
    // After a plus there is usually a build's label, which does not count.
    .replace(/\+(?:security|hotfix|patch)[.-]?(?=\d)/, '-p')
    .replace(/\+[\w.-]+$/, '')
    .replace(/[\s._()-]+$/, '')
    // Semantic versions write the lowest pre-release so.
    .replace(/^(\d+\.\d+\.\d+)-0$/, '$1-lowest')
    .replace(/(service|maintenance)[ _]?(?:pack|release)/, (_, kind) => (kind === 'service' ? 'sp' : 'mr'))
    .replace(/^((?:19|20)\d\d)[-/年]?(0[1-9]|1[0-2])[-/月]?([0-3]\d)日?(?!\d)/, '$1.$2.$3')
    // Java's two spellings of one version.
    .replace(/^1\.([5-8])\.0(?:_| update ?)(\d+)(-b\d+)?$/, '$1u$2')
  const [, series = '', numbers, branch, rest = ''] =
    /^([a-z]{0,3})(\d+(?:\.\d+)*)((?:\.[x*])+$)?([a-z\d ._()~-]*)$/.exec(text) ?? []
  const isCommit = /^(?=.*[a-f])[0-9a-f]{7,}$/.test(text)
  // "1.2 1.4", "1.2.3(1.2.1)" and "1.2 or later" are not one version.
  const isProse = /(^|\d) +[-~]? *v?\d+\.\d|\b(or|and|to)\b/.test(rest) || /[(+]v?\d+\.\d+\.\d/i.test(written)
  if (numbers === undefined || isCommit || isProse) return null
  const steps = [...rest.matchAll(/([a-z]+)[ ._-]?(\d+(?:\.\d+)*)?|(\d+(?:\.\d+)*)/g)].map(
    ([, word = '', after, alone]) => ({
      word: SPELLINGS.get(word) ?? word,
      numbers: (after ?? alone)?.split('.') ?? [],
    }),
  )
  return { series, numbers: numbers.split('.'), steps, isBranch: branch !== undefined }
}

/** Negative when `a` is the earlier, and `null` when that cannot be told. */
export function compareGeneric(a: Version, b: Version): number | null {
  if (!shareNumbering(a, b)) return null
  const [left, right] = [
    [{ word: '', numbers: a.numbers }, ...a.steps],
    [{ word: '', numbers: b.numbers }, ...b.steps],
  ]
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [x, y] = [left[index], right[index]]
    if (!x || !y || x.word !== y.word) return compareWords(x, y)
    const order = compareNumbers(x.numbers, y.numbers)
    if (order === 0) continue
    // "8.0 U2" may be the same as "8.0.2", or before or after it.
    const next = (x.numbers.length < y.numbers.length ? left : right)[index + 1]
    return compareShared(x.numbers, y.numbers) === 0 && next && directionOf(next) !== -1 ? null : order
  }
  return 0
}

/** A year or a build number says nothing about a version such as 10.0. */
export function shareNumbering(a: Version, b: Version): boolean {
  const scaleOf = ({ numbers: [first = ''] }: Version): number => {
    if (Number(first) < 1000) return 0
    return Number(first) >= 1990 && Number(first) < 2100 ? 1 : 2
  }
  // 0.10.0 is nobody's marketing name, and comes before 2014.7.4.
  const isEarly = [a, b].some(({ numbers }) => numbers.length > 2 && Number(numbers[0]) === 0)
  const areDotted = a.numbers.length > 1 && b.numbers.length > 1
  return a.series === b.series && (scaleOf(a) === scaleOf(b) || (isEarly && areDotted))
}

/** Compares only as many numbers as both have. */
export function compareShared(a: string[], b: string[]): number {
  return compareNumbers(a.slice(0, b.length), b.slice(0, a.length))
}

export function isPreRelease({ steps: [first] }: Version): boolean {
  return first !== undefined && directionOf(first) === -1
}

/** `longer` is `shorter` with something added, as 9.0.1 and 9.0 SP1 are to 9.0. */
export function continues(longer: Version, shorter: Version): boolean {
  const partsOf = ({ numbers, steps }: Version): string[] => [
    ...numbers,
    ...steps.flatMap((step) => [`-${step.word}`, ...step.numbers]),
  ]
  const [long, short] = [partsOf(longer), partsOf(shorter)]
  const isStart = short.every((part, index) => compareDigits(part, long[index] ?? '-') === 0)
  return longer.series === shorter.series && long.length > short.length && isStart
}

/** The releases that follow a fix on its own branch: 2.3.* for 2.3.4, and 10.2.9.* for 10.2.9-h1. */
export function branchOf({ series, numbers, steps }: Version): Version {
  const kept = steps.length > 0 || numbers.length === 1 ? numbers : numbers.slice(0, -1)
  return { series, numbers: kept, steps: [], isBranch: true }
}

function compareWords(a: Step | undefined, b: Step | undefined): number | null {
  const [x, y] = [directionOf(a), directionOf(b)]
  if (a && b && isLetters(a) && isLetters(b)) return compareText(a.word, b.word)
  // Beside a release candidate, Python's a1 and b1 are its alpha and beta.
  if (a?.numbers.length && b?.numbers.length && /^([ab]rc|rc[ab])$/.test(a.word + b.word))
    return a.word === 'rc' ? 1 : -1
  if (x === null || y === null) return null
  if (x !== y) return x - y
  const [first, second] = [STAGES.indexOf(a?.word ?? ''), STAGES.indexOf(b?.word ?? '')]
  return first >= 0 && second >= 0 ? first - second : null
}

function isLetters({ word, numbers }: Step): boolean {
  return numbers.length === 0 && /^z?[a-z]$/.test(word)
}

/** Whether a step comes before or after the plain release. An `a` or a `b` is used both ways. */
function directionOf(step: Step | undefined): number | null {
  if (!step) return 0
  if (isLetters(step)) return step.word === 'a' || step.word === 'b' ? null : 1
  if (STAGES.includes(step.word) || OTHER_PRE_RELEASES.has(step.word)) return -1
  return UPDATES.has(step.word) ? 1 : null
}
