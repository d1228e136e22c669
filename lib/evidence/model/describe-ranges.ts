import type { Language, Phrase } from '@/lib/base/language'
import { distinct, fold, join, listOf, say } from '@/lib/base/text'
import type { AffectedProduct, VersionBound, VersionRange } from './vulnerability'

const UNSTATED = say('记录未载明，需向厂商核对', 'not stated in the record; check with the vendor')

/** The affected versions of one product, in words: `1.7.4至2.3.4（不含）、3.0.0至3.5.7（不含）`. */
export function describeRanges(product: AffectedProduct, language: Language): string {
  return rangesOf(product)[language]
}

export function rangesOf({ ranges, othersAffected, unaffected }: AffectedProduct): Phrase {
  const listed = readable(ranges)
  const known = join(
    [
      listed.length > 0 && join(listed, '、', '; '),
      othersAffected && others(readable(unaffected), listed.length > 0),
    ],
    '，',
    '; ',
  )
  const any = known.zh !== ''
  // An exception that cannot be read excepts nothing, but the reader should know that there is one.
  const unread = [...ranges, ...(othersAffected ? unaffected : [])].filter(
    (range) => range.kind === 'unreadable',
  ).length
  if (unread === 0) return any ? known : UNSTATED
  const caveat = say(
    `${any ? '另有' : '记录中有'}${unread}项版本表述无法识别，需对照原始记录核对`,
    `${unread}${any ? ' further' : ''} version ${unread === 1 ? 'entry' : 'entries'} could not be read and must be checked against the record`,
  )
  return join([any && known, caveat], '，', '; ')
}

function readable(ranges: VersionRange[]): Phrase[] {
  const phrases = ranges.flatMap((range) => {
    if (range.kind === 'unreadable') return []
    return [range.kind === 'exact' ? exactly(range.version) : between(range.from, range.to)]
  })
  return distinct(phrases)
}

/** The 版 is also where a line may break: a bare list of numbers is set as one long word. */
export function exactly(version: string): Phrase {
  return say(`${fold(version)}版`, fold(version))
}

function others(exceptions: Phrase[], afterListed: boolean): Phrase {
  const all = afterListed
    ? say('以及记录未列出的其他版本', 'any version that the record does not list')
    : say('所有版本', 'all versions')
  if (exceptions.length === 0) return all
  const list = listOf(exceptions)
  return say(`${all.zh}，但${list.zh}除外`, `${all.en}, except ${list.en}`)
}

function between(from: VersionBound | null, to: VersionBound | null): Phrase {
  const [low, high] = [fold(from?.version ?? ''), fold(to?.version ?? '')]
  if (from && to) {
    if (low === high && from.inclusive && to.inclusive) return exactly(low)
    if (high.endsWith('.*') && from.inclusive && low.startsWith(high.slice(0, -1))) {
      const branch = high.slice(0, -2)
      return say(`${branch}分支的${low}及以后版本`, `${low} and later in the ${branch} branch`)
    }
    return say(
      `${low}${from.inclusive ? '' : '（不含）'}至${high}${to.inclusive ? '（含）' : '（不含）'}`,
      `${from.inclusive ? '' : 'after '}${low} ${to.inclusive ? 'through' : 'to before'} ${high}`,
    )
  }
  if (to) {
    return to.inclusive
      ? say(`${high}及以前版本`, `${high} and earlier`)
      : say(`${high}（不含）以前版本`, `versions before ${high}`)
  }
  if (!from) return say('所有版本', 'all versions')
  return from.inclusive
    ? say(`${low}及以后版本`, `${low} and later`)
    : say(`${low}（不含）以后版本`, `versions after ${low}`)
}
