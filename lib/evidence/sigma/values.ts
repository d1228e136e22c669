import ipaddr from 'ipaddr.js'
import { RE2JS } from 're2js'
import { messageOf } from '@/lib/base/errors'
import { allOf, anyOf, NO, not, type Test, UNTOLD, Unsupported, YES } from './logic'
import { needlesOf, type Stretches, splitWildcards, wildcardMatcher } from './wildcards'

const COMPARISONS: Record<string, (value: number, bound: number) => boolean> = {
  lt: (value, bound) => value < bound,
  lte: (value, bound) => value <= bound,
  gt: (value, bound) => value > bound,
  gte: (value, bound) => value >= bound,
}
const REGEX_FLAGS: Record<string, number> = { i: RE2JS.CASE_INSENSITIVE, m: RE2JS.MULTILINE, s: RE2JS.DOTALL }
/** The modifiers that go together, apart from `all` and `neq`, which go with any. */
const CHAINS =
  /^(exists|cidr|[lg]te?|re(\|[ims])*|(base64(offset)?)?(\|?(contains|startswith|endswith|cased))*)$/
const MAX_REGEX_LENGTH = 2_000

/** One line of a selection: a field, or `null` for keywords, with its modifiers and values. */
export function compileValues(field: string | null, modifiers: string[], listed: unknown): Test {
  const chain = modifiers.filter((each) => each !== 'all' && each !== 'neq')
  if (!CHAINS.test(chain.join('|'))) {
    const written = chain.join('|')
    throw new Unsupported({
      en: `the modifier “${written}” is not supported`,
      zh: `不支持修饰符“${written}”`,
    })
  }
  const values = [listed].flat()
  if (values.length === 0) throw badValue('[]')
  const tests = values.map((value) => compileValue(field, chain, value))
  const test = modifiers.includes('all') ? allOf(tests) : anyOf(tests)
  return modifiers.includes('neq') ? not(test) : test
}

function compileValue(field: string | null, chain: string[], value: unknown): Test {
  const [kind = ''] = chain
  if (field !== null && (value === null || value === '') && chain.length === 0) return emptiness(field)
  if (typeof value === 'object' || value === undefined) throw badValue(JSON.stringify(value))
  const text = String(value)
  const where = (holds: (reading: string) => boolean, needles: string[] | null = null): Test => ({
    needles,
    run(event) {
      const readings = event.read(field)
      return readings ? (readings.some(holds) ? YES : NO) : UNTOLD
    },
  })
  if (kind === 'exists') {
    if (field === null || !/^(true|false)$/i.test(text)) throw badValue(text)
    return /^true$/i.test(text) ? not(emptiness(field)) : emptiness(field)
  }
  if (kind === 're') return where(regexMatcher(text, chain.slice(1)))
  if (kind === 'cidr') return where(rangeMatcher(text))
  const compare = COMPARISONS[kind]
  if (compare && !/^-?\d+(\.\d+)?$/.test(text)) throw badValue(text)
  if (compare) return where((reading) => compare(Number.parseFloat(reading), Number(text)))
  const isAnywhere = field === null || chain.includes('contains')
  const [before, after] = ['endswith', 'startswith'].map((end) =>
    isAnywhere || chain.includes(end) ? [[]] : [],
  )
  return anyOf(
    encode(splitWildcards(text), kind, text).map((own) => {
      const stretches = [...(before ?? []), ...own, ...(after ?? [])]
      return where(wildcardMatcher(stretches, chain.includes('cased')), needlesOf(stretches))
    }),
  )
}

function emptiness(field: string): Test {
  return { needles: null, run: (event) => (event.read(field) ? (event.isEmpty(field) ? YES : NO) : UNTOLD) }
}

/** With an offset, the value may start at any of a group's three bytes, and the characters at its ends vary. */
function encode(stretches: Stretches, kind: string, written: string): Stretches[] {
  if (!kind.startsWith('base64')) return [stretches]
  const [plain = []] = stretches
  if (stretches.length > 1 || plain.includes(null)) throw badValue(written)
  const bytes = Buffer.from(plain.join(''))
  if (kind === 'base64') return [[[...bytes.toString('base64')]]]
  return [0, 1, 2].map((shift) => {
    const encoded = Buffer.concat([Buffer.alloc(shift), bytes]).toString('base64')
    return [[...encoded.slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3))]]
  })
}

/** RE2 takes time in proportion to the text, whatever the expression, and has all that Sigma allows. */
function regexMatcher(source: string, flags: string[]): (text: string) => boolean {
  try {
    if (source.length > MAX_REGEX_LENGTH) throw new Error(`over ${MAX_REGEX_LENGTH} characters`)
    const pattern = RE2JS.compile(
      source,
      flags.reduce((all, flag) => all | (REGEX_FLAGS[flag] ?? 0), 0),
    )
    return (text) => pattern.test(text)
  } catch (error) {
    const cause = messageOf(error)
    throw new Unsupported({
      en: `its regular expression is not supported (${cause})`,
      zh: `不支持其中的正则表达式（${cause}）`,
    })
  }
}

function rangeMatcher(written: string): (text: string) => boolean {
  if (!ipaddr.isValidCIDR(written)) throw badValue(written)
  const [network, bits] = ipaddr.parseCIDR(written)
  return (text) => {
    const address = ipaddr.isValid(text) ? ipaddr.process(text) : null
    return address?.kind() === network.kind() && address.match(network, bits)
  }
}

export function badValue(written: string): Unsupported {
  const shown = written.slice(0, 80)
  return new Unsupported({ en: `the value ${shown} cannot stand there`, zh: `取值 ${shown} 不能用于该位置` })
}
