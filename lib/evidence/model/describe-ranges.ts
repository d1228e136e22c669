import type { Language, Phrase } from '@/lib/base/language'
import { distinct, fold, join, listOf } from '@/lib/base/text'
import type { AffectedProduct, VersionBound, VersionRange } from './vulnerability'

const UNSTATED = { en: 'not stated in the record; check with the vendor', zh: '记录未载明，需向厂商核对' }

/** The affected versions of one product, in words: `1.7.4至2.3.4（不含）、3.0.0至3.5.7（不含）`. */
export function describeRanges(product: AffectedProduct, language: Language): string {
  return rangesOf(product)[language]
}

export function rangesOf({ ranges, othersAffected, unaffected }: AffectedProduct): Phrase {
  const listed = readable(ranges)
  const known = join(
    [
      listed.length > 0 && join(listed, { en: '; ', zh: '、' }),
      othersAffected && others(readable(unaffected), listed.length > 0),
    ],
    { en: '; ', zh: '，' },
  )
  const any = known.zh !== ''
  // An exception that cannot be read excepts nothing, but the reader should know that there is one.
  const unread = [...ranges, ...(othersAffected ? unaffected : [])].filter(
    (range) => range.kind === 'unreadable',
  ).length
  if (unread === 0) return any ? known : UNSTATED
  const caveat = {
    en: `${unread}${any ? ' further' : ''} version ${unread === 1 ? 'entry' : 'entries'} could not be read and must be checked against the record`,
    zh: `${any ? '另有' : '记录中有'}${unread}项版本表述无法识别，需对照原始记录核对`,
  }
  return join([any && known, caveat], { en: '; ', zh: '，' })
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
  return { en: fold(version), zh: `${fold(version)}版` }
}

function others(exceptions: Phrase[], afterListed: boolean): Phrase {
  const all = afterListed
    ? { en: 'any version that the record does not list', zh: '以及记录未列出的其他版本' }
    : { en: 'all versions', zh: '所有版本' }
  if (exceptions.length === 0) return all
  const list = listOf(exceptions)
  return { en: `${all.en}, except ${list.en}`, zh: `${all.zh}，但${list.zh}除外` }
}

function between(from: VersionBound | null, to: VersionBound | null): Phrase {
  const [low, high] = [fold(from?.version ?? ''), fold(to?.version ?? '')]
  if (from && to) {
    if (low === high && from.inclusive && to.inclusive) return exactly(low)
    if (high.endsWith('.*') && from.inclusive && low.startsWith(high.slice(0, -1))) {
      const branch = high.slice(0, -2)
      return { en: `${low} and later in the ${branch} branch`, zh: `${branch}分支的${low}及以后版本` }
    }
    return {
      en: `${from.inclusive ? '' : 'after '}${low} ${to.inclusive ? 'through' : 'to before'} ${high}`,
      zh: `${low}${from.inclusive ? '' : '（不含）'}至${high}${to.inclusive ? '（含）' : '（不含）'}`,
    }
  }
  if (to) {
    return to.inclusive
      ? { en: `${high} and earlier`, zh: `${high}及以前版本` }
      : { en: `versions before ${high}`, zh: `${high}（不含）以前版本` }
  }
  if (!from) return { en: 'all versions', zh: '所有版本' }
  return from.inclusive
    ? { en: `${low} and later`, zh: `${low}及以后版本` }
    : { en: `versions after ${low}`, zh: `${low}（不含）以后版本` }
}
