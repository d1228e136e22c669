import type { VersionBound, VersionRange } from '@/lib/evidence/model/vulnerability'
import { remembered } from '../remembered'
import { compareGeneric, continues } from '../versions/generic'
import { versionOf } from '../versions/place'
import { compareWritten, type Span, shareBranch } from './branches'
import { MARK, type Marked, markVersions, toOperators } from './operators'

/** A line such as `2.0 <= Apache Log4j2 < 2.15.0` or `泛微 e-cology V9.0及以下`. */
export interface Line {
  /** Empty when the line has only versions. */
  name: string
  /** Includes an unreadable range whenever any of the line was not understood. */
  ranges: VersionRange[]
  /** The ranges count patches, which are numbered apart from the product's versions. */
  isPatchLevel: boolean
  /** It says only that older versions are affected too, which takes the other lines to make sense of. */
  isOlder?: boolean
  /** Said of the ranges in brackets: 企业版. */
  edition?: string
  /** Of a fix that is written 6613.84/.85, the first is the fix on some platforms only. */
  undecided?: VersionRange[]
}

const LONGEST = 1000
/** With these, the versions on the line may be the safe ones. */
const NEGATION =
  /不受|不影响|未受|除|安全版本|修复|升级|更新至|\b(not|except|excluding|unaffected|fixed|patched|upgrade)\b|!=/i
const PATCH_LEVEL = /(安全|[增全]量)?补丁包?(版本|级别)?号?|\bpatch (level|version)\b/i
const EVERY = /(全部|所有|任意|全)的?版本|全系列|\b(all|any|every) versions?\b|^(all|\*|全部|所有)$/i
const OLDER =
  /^(?:以?及|和|and )?(?:所有|其[他它]|all )?(?:(?:不受支持|已?停止维护)的?、?)?(?:更[早低老旧]|旧|老|较旧|[先之以]前|早期|older|earlier)的?[、,]? ?(?:不受支持的?|unsupported )?(?:所有)?(?:版本|versions?)[。.]?$/i
const FILLER =
  /[\s,;、。.:()/|&]|\b(and|or|all|are|is|affected|vulnerable|only)\b|以?及|[和或均都等中]|所有|全部|受?影响|范围|之间/gi
const CLAUSE = new RegExp(
  `>(=?) *(${MARK})(?:(?:[ ,&、]|and|且)*<(=?) *(${MARK}))?|<(=?) *(${MARK})|=* *(${MARK})`,
  'g',
)
const NAME_INSIDE = new RegExp(`(${MARK}) *<(=?)((?:(?!${MARK})[^<>,;、])*)(?=<=? *${MARK})`, 'g')

export const readLine: (written: string) => Line = remembered(parseLine)

/** As `readLine`, for a caller that heeds `edition` and `undecided`. */
export function readNoticeLine(written: string): Line {
  if (written.length > LONGEST) return readLine(written)
  const [, bare, edition] =
    /^(.*\d.*?) ?[(（](\p{sc=Han}{2,6}版|(?:Mac|macOS|Win|Windows|Linux|所有)(?:平台|系统)?)[)）]$/iu.exec(
      written,
    ) ?? []
  if (bare) return { ...readNoticeLine(bare), edition }
  const [, start, stem, first, last] =
    /^([^<]{0,100}< ?)((?:\d+\.){3})(\d+) ?\/ ?\.?(\d+)$/.exec(written) ?? []
  if (start) {
    const [low, high] = [Math.min, Math.max].map((pick) => `${stem}${pick(Number(first), Number(last))}`)
    return { ...readLine(`${start}${low}`), undecided: readLine(`>= ${low}, < ${high}`).ranges }
  }
  return readLine(written)
}

function parseLine(written: string): Line {
  const unread: VersionRange = { kind: 'unreadable', text: written.trim() }
  if (written.length > LONGEST) return { name: '', ranges: [unread], isPatchLevel: false }
  const plain = written
    .normalize('NFKC')
    .replaceAll('⩽', '≤')
    .replaceAll('⩾', '≥')
    .replace(/([<>]) =/g, '$1=')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(?:[-•·l] |[•·●]|\(\d{1,2}\) ?|\d{1,2}[、)] ?(?=\D)|\d{1,2}\. )/, '')
    // What a database exports for a missing value.
    .replace(/^(?:n\/a|unspecified|null|\*|-) ?(?:<=?|≤) ?(?=[^<≤]+[<≤])| null$/gi, '')
    // A range that is written from its end: 1.4 > Acme >= 1.0.
    .replace(/^(v?\d[\w.-]*) ?(>=?|≥)([^<>≤≥\d]{2,60})(>=?|≥) ?(v?\d[\w.-]*)$/i, turnRound)
    // A name that is repeated at the range's end: Acme 1.0 - Acme 1.5.
    .replace(/^(\D{2,60}?)( ?v?\d[\w.]* ?(?:版本)? ?(?:[-–~至到≤]|<=?|to) ?)\1/i, '$1$2')
    // Signs and dashes as they are mistyped: "1.0 >= Acme <= 1.4", "1.0 - - 1.4", "version <= Acme 1.4".
    .replace(/^(v?\d[\w.-]*) ?(?:>=|≥)(?=[^<>≤≥\d]{2,60}[<≤])/i, '$1 <=')
    .replace(/(?<=\d) ?- ?- ?(?=v?\d)/gi, ' - ')
    // A quotation mark of Markdown took the sign's first half.
    .replace(/^=(?= ?v?\d[\w.-]*, ?<)/i, '>=')
    .replace(/^(v?\d[\w.-]*) ?(?:<=|≤) ?([^<>≤≥]{2,60}) (v?\d+\.x)$/i, '$2 >= $1, <= $3')
    // After the sign, a few capitals name a line of releases and no product.
    .replace(/^([^\d<≤]{3,60}(?:<=?|≤)) ?[A-Z]{2,4} ?(?=[vV]?\d+\.\d[^<≤]*$)/, '$1 ')
    .replace(/^(?:ver(?:sion)?|版本)? ?(<=?|≤) ?([a-z][a-z -]{3,40}) (?=v?\d)/i, '$2 $1 ')
    .replace(/(?<!up )\bto and including\b/gi, 'through')
    .replace(/\bRELEASE\.(?=20\d\d-)/gi, '')
    // A model's series is no branch: "SMA 100系列 <= 10.2".
    .replace(/(?<=[a-z] ?\d{3,4}) ?系列(?: ?\([^().]{1,80}\))?(?: ?版本)?(?= ?[<≤>≥])/gi, '')
    .replace(/(?<=[至到~-] ?v?\d+(?:\.\d+){2,3}) ?系列/gi, '')
    // A note that repeats its version: 1.2以下版本（不含1.2）.
    .replace(/(\d[\w.-]*?)(\d+)([^()\d]{0,8})\((不?包?[含括]) ?v?\1?\2(?:版本)?\)/gi, '$1$2($4)$3')
    .replace(
      /\((?:EOL|EOS|LTS|[已不][^()\d]{0,4}(?:维护|支持)|仅[^()\d]{1,20}|可用|[^()\d]{0,4}生命周期[^()\d]{0,4}|于?\d{4}年[\d月日]{0,6}发布|含\d{2,4}年\d{1,2}月补丁)\)|(?<=\d|[a-z]{3})\*/gi,
      '',
    )
    .replace(
      /(?<![\w.])(v?\d+(?:\.\d+)?)(?:\.[x*]+)* ?(?::? ?all versions|:?的?(?:全部?|所有)版本|全?系列|分支)/gi,
      '$1.x',
    )
    // Only the update is given: 2023 <= Update 11.
    .replace(/(?<![\w.])(\d[\d.]{0,12}) ?(<=?|≤) ?(?:\1 )?((?:update|su|cu|sp|patch) ?\d+)$/i, '>=$1 $2$1 $3')
    // An edition with a numbering of its own: 12.1-FIPS < 12.1-55.297.
    .replace(/(?<![\w.])(\d+\.\d+)-(?!alpha|beta|pre|dev)([a-z]{3,})(?= ?(?:[<>≤≥]|before|prior))/gi, '$2 $1')
    // A branch that stands before one of its own releases: "8.1.x >= 8.1.7", "8.1.0 <= PHP 8.1.x < 8.1.7".
    .replace(/(?<![\w.])v?(\d+(?:\.\d+)?)(?:\.[x*])? ?(?=(?:>=?|≥|==?) ?v?\1[.\s-])/gi, '')
    .replace(/(?<=^v?\d[\w.-]* ?(?:<=?|≤)[^<≤]{2,80} )v?\d+(?:(?:\.\d+)?\.[x*]|\.\d+) ?(?=<|≤)/gi, '')
    .replace(/(?<![\w.])v?(\d[\d.]*\.)x ?(?:版本?)? ?[:,]? ?(?=[<≤]|在 ?v?\1\d)在?/gi, '$1x ')
    // A branch that only heads its range: "7.x: 7.1 to 7.4".
    .replace(/(?<![\w.])v?(\d[\d.]*\.)x ?: ?(?:all versions )?(?=(?:from |>=? ?)?v?\1\d)/gi, '')
    .replace(/(?<![\w.])v?\d[\d.]*-x ?(?=<)/gi, (branch) => `>=${branch.replace(/-x.*/i, '-0')} `)
    .replace(/(?<=\d\.x) ?:/gi, ' ')
    .replace(/^fixed in [^(]*\(affected ([^)]*)\)$/i, '$1')
  const [, owner = '', words = plain] = /^([A-Z][A-Za-z -]{2,40}?) ?的?(\p{sc=Han}+)$/u.exec(plain) ?? []
  if (OLDER.test(words)) return { name: owner, ranges: [unread], isPatchLevel: false, isOlder: true }
  const patch = PATCH_LEVEL.exec(plain)
  if (patch)
    return readPatchLine(plain.slice(0, patch.index), plain.slice(patch.index + patch[0].length), unread)

  const { skeleton, versions } = markVersions(plain)
  if (versions.length === 0) {
    const name = nameIn(plain.replace(EVERY, ''))
    if (NEGATION.test(plain) || /[<>≤≥]/.test(plain)) return { name, ranges: [unread], isPatchLevel: false }
    return {
      name,
      ranges: EVERY.test(plain) ? [{ kind: 'between', from: null, to: null }] : [],
      isPatchLevel: false,
    }
  }
  const names: string[] = []
  const text = toOperators(
    skeleton.replace(/≤|≦|=</g, '<=').replace(NAME_INSIDE, (_, from: string, equal: string, name: string) => {
      names.push(name)
      return `>${equal}${from} `
    }),
  )
  const start = text.search(CLAUSE)
  const name = nameIn(text.slice(0, start)) || nameIn(names[0] ?? '')
  const isAboutOne = names.every((each) => ['', name].includes(nameIn(each)))
  if (NEGATION.test(text) || !isAboutOne) return { name, ranges: [unread], isPatchLevel: false }
  // Two versions that lost the break between them read as one long one.
  if (versions.some(({ version }) => /^(\w*\d\w*\.){5}/.test(version)))
    return { name, ranges: [unread], isPatchLevel: false }
  const ranges = rangesIn(text, versions, unread)
  const rest = text.slice(start).replace(CLAUSE, ' ').replaceAll(name, '').replace(FILLER, '')
  return { name, ranges: rest === '' ? ranges : [...ranges, unread], isPatchLevel: false }
}

/** "e-cology 9 补丁版本 < 10.58": what stands before the word names the product, and the patches follow it. */
function readPatchLine(before: string, after: string, unread: VersionRange): Line {
  const { name } = readLine(before.replace(/[且并(, ]+$/, ''))
  const patches = readLine(after)
  const isClear =
    patches.name === '' && patches.ranges.length > 0 && !NEGATION.test(before) && !/未/.test(before)
  return { name, ranges: isClear ? patches.ranges : [unread], isPatchLevel: true }
}

function turnRound(
  line: string,
  end: string,
  first: string,
  name: string,
  second: string,
  start: string,
): string {
  const isDescending = (compareWritten(end, start) ?? 0) > 0
  const [toStart, toEnd] = [second, first].map((sign) => (sign === '>' ? '<' : '<='))
  return isDescending ? `${start} ${toStart}${name}${toEnd} ${end}` : line
}

function nameIn(text: string): string {
  const name = text
    .replace(/^(?:运行|使用)了?(.{2,60}?)[ 的]*(?:设备|主机|用户)|^(.{2,60}?) ?生态 ?:.*/, '$1$2')
    .replace(/受?影响的?(版本|范围|产品)?|版本号?|\b(all|affected|versions?|ver)\b/gi, ' ')
    .replace(/^(?:[\s:,;、]|以及|及)+|[\s:,;、(的在为是=@-]+$/g, '')
    .replace(/\s+/g, ' ')
  return /\p{L}/u.test(name) && !/^(v|x|ver)$/i.test(name) ? name : ''
}

function rangesIn(text: string, versions: Marked[], unread: VersionRange): VersionRange[] {
  const boundOf = (mark: string | undefined, equal: string | undefined): VersionBound | null => {
    const marked = versions.find((each) => each.mark === mark)
    return marked ? { version: marked.version, inclusive: marked.inclusive ?? equal === '=' } : null
  }
  const ranges = [...text.matchAll(CLAUSE)].map(
    ([, fromEqual, from, toEqual, to, belowEqual, below, only]) => {
      const exact = boundOf(only, '=')
      if (exact && !exact.version.endsWith('*')) return { kind: 'exact' as const, version: exact.version }
      const range = exact
        ? between(exact, exact)
        : between(boundOf(from, fromEqual), boundOf(to ?? below, toEqual ?? belowEqual))
      return range ?? unread
    },
  )
  // In "before 1.5, 2.3" the second version may be affected, or may be another branch's fix.
  const open = ranges.find((range) => range.kind === 'between' && !range.from)
  if (open?.kind !== 'between' || !ranges.some((range) => range.kind === 'exact'))
    return withoutHeadings(ranges, text)
  // Either way, what comes before it on its own branch is affected.
  return [...ranges.flatMap((range) => (range.kind === 'exact' ? upTo(range.version, open) : range)), unread]
}

function upTo(version: string, { to }: Span): VersionRange[] {
  const inclusive = to?.inclusive === true
  const branch = /^\d+\.\d+(?=\.\d)/.exec(version)?.[0]
  const range =
    branch &&
    !shareBranch(version, to?.version ?? '') &&
    between({ version: `${branch}.0`, inclusive: true }, { version, inclusive })
  return range ? [range] : inclusive ? [{ kind: 'exact', version }] : []
}

/** In "2.4 2.4.49" the first only names the branch. */
function withoutHeadings(ranges: VersionRange[], text: string): VersionRange[] {
  const [first, second] = ranges
  if (first?.kind !== 'exact' || !second || second.kind === 'unreadable') return ranges
  const next = second.kind === 'exact' ? second.version : second.from?.version
  const [heading, version] = [versionOf(first.version), versionOf(next ?? '')]
  const isAdjacent = new RegExp(`^[^,;、]*?${MARK}[ :]+(>=?)?${MARK}`).test(text)
  return isAdjacent &&
    heading &&
    version &&
    continues(version, heading) &&
    version.numbers.length > heading.numbers.length
    ? ranges.slice(1)
    : ranges
}

function between(start: VersionBound | null, to: VersionBound | null): VersionRange | null {
  const from = start?.inclusive ? { ...start, version: start.version.replace(/\.\*$/, '.0') } : start
  const [low, high] = [versionOf(from?.version ?? ''), versionOf(to?.version ?? '')]
  if ((from && !low) || (to && !high)) return null
  const order = low && high && !high.isBranch ? (compareGeneric(low, high) ?? -1) : -1
  const isEmpty = order > 0 || (order === 0 && !(from?.inclusive && to?.inclusive))
  return isEmpty ? null : { kind: 'between', from, to }
}
