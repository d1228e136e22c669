import { type Name, nameOf, wordsOf } from './name'
import { NICKNAMES, NOISE, VENDORS } from './vocabulary'

const LONGEST = 300
const JOINING = /^(and|for|of)$/
/** Where a release was run into the name: Win2019, Tomcat10, but not Log4j. */
const SEAM = /(?<=[a-z]{2})(?=\d+(?![a-z]{2}|[jn]))/gi

/** What else a typed name may stand for. These can raise a doubt, and never settle one. */
export function guessesOf(product: string, vendor: string | null): Name[] {
  const written = product.slice(0, LONGEST)
  const apart = written.replace(SEAM, ' ')
  const spelled = [written, apart].map((text) =>
    text.replace(/[a-z][a-z\d]*/gi, (word) => NICKNAMES.get(word.toLowerCase()) ?? word),
  )
  return [...new Set([apart, ...spelled])]
    .filter((each) => each !== written)
    .map((each) => nameOf(each, vendor))
}

/** ISE for Cisco Identity Services Engine. Its first word may be a vendor's, and its last may not count. */
export function listInitials(product: string, vendor: string | null): Name[] {
  if (!/\S \S+ \S/.test(product)) return []
  const all = wordsOf(product.slice(0, LONGEST).replace(/\([^()]*\)/g, ' '))
  const words = all.filter((word) => /^[a-z]{2,}$/.test(word) && !VENDORS.has(word) && !JOINING.test(word))
  const makers = [vendor ?? '', ...all.filter((word) => VENDORS.has(word))].join(' ')
  const readings = NOISE.has(words.at(-1) ?? '') ? [words, words.slice(0, -1)] : [words]
  return readings.flatMap((reading) =>
    [0, 1].flatMap((start) => {
      const initials = reading.slice(start).map((word) => word[0])
      const maker = `${makers} ${reading.slice(0, start)}`.trim()
      return initials.length >= 3 && initials.length <= 5 ? nameOf(initials.join(''), maker) : []
    }),
  )
}

/** The words after a version, which may be another product: "1.20 Tomcat", "2.7.1 (Tomcat)". */
export function wordsAfter(version: string | null): string {
  const at = version?.search(/[ (（,，]/) ?? -1
  const words = at < 0 ? null : version?.slice(at, LONGEST).match(/[a-z]{3}[a-z\d]*/gi)
  return words?.join(' ') ?? ''
}
