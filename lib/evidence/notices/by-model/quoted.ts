import { z } from 'zod'
import { listBounds } from '@/lib/evidence/matching/bounds'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import { listIds } from '@/lib/evidence/model/ids'
import { distinct } from '../read/found'
import { schemeOf } from '../read/mentions'
import type { Found, ModelFlaw, ModelReading } from '../read/reading'
import { NOTICE_LIMITS } from '../text/refusals'

// A model may invent, or obey what a notice tells it. Only what the notice's own words bear out is kept.

const quote = z.string().max(1000)
const quotedSchema = z.object({ value: z.string().max(120), quote })
const rangeSchema = z.object({ product: z.string().max(80), range: z.string().max(200), quote })

/** It has no place for a safe version, so nothing that a model says of one is read. */
export const replySchema = z.object({
  flaws: z
    .array(
      z.object({
        name: quotedSchema.nullable(),
        ids: z.array(quotedSchema).max(10),
        affected: z.array(rangeSchema).max(NOTICE_LIMITS.ranges),
      }),
    )
    .max(NOTICE_LIMITS.flaws),
})
export type Reply = z.infer<typeof replySchema>

const EVERY_VERSION = /(?:所有|全部|任意|全).{0,20}(?:版本|系列)|\b(?:all|any|every)\b/i

export function keepQuoted(reply: Reply, text: string): Omit<ModelReading, 'model'> {
  const locate = createLocator(text)
  let discarded = 0
  const keep = <Said extends { quote: string }>(
    all: Said[],
    read: (said: Said, passage: string) => string | undefined,
  ): Found[] =>
    distinct(
      all.flatMap((said) => {
        const passage = locate(said.quote)
        const value = passage && read(said, passage)
        if (value) return { value, passage }
        discarded++
        return []
      }),
    )
  const inText = listIds(text)
  const flaws = reply.flaws.flatMap((flaw): ModelFlaw[] => {
    const [name = null] = keep(flaw.name ? [flaw.name] : [], ({ value }, passage) =>
      createLocator(passage)(value)?.replace(/\s+/g, ' '),
    )
    // A quote may stop in the middle of an id.
    const ids = keep(flaw.ids, ({ value }, passage) =>
      listIds(value).find((id) => listIds(passage).includes(id) && inText.includes(id)),
    )
    const versions = keep(flaw.affected, (said, passage) =>
      locate(said.product) ? readRange(said, passage, text) : undefined,
    )
    const isOne = new Set(ids.map(({ value }) => schemeOf(value))).size === ids.length
    if (!isOne) return ids.map((id) => ({ name, ids: [id], versions }))
    return name || ids.length > 0 ? [{ name, ids, versions }] : []
  })
  return { flaws, discarded }
}

/** One line of affected versions, if the matcher understands it and the passage has its numbers. */
function readRange(
  { product, range }: z.infer<typeof rangeSchema>,
  passage: string,
  text: string,
): string | undefined {
  const line = `${product} ${range}`.replace(/\s+/g, ' ').trim()
  const { name, ranges } = readLine(line)
  if (name === '' || readLine(range).name !== '' || /[;；]/.test(line)) return undefined
  if (ranges.length === 0 || ranges.some(({ kind }) => kind === 'unreadable')) return undefined
  const bounds = listBounds(readLine(range.replace(/\.[x*]\b|\.\*/gi, '')).ranges)
  const isBorneOut =
    bounds.length > 0
      ? bounds.every((bound) => hasVersion(passage, bound) && hasVersion(text, bound))
      : EVERY_VERSION.test(passage)
  return isBorneOut ? line : undefined
}

/** 2.4 is not in 12.4 or 2.41. */
function hasVersion(text: string, version: string): boolean {
  const written = [...version.replaceAll(' ', '')].map((sign) => sign.replace(/\W/, '\\$&')).join(' ?')
  return new RegExp(String.raw`(?<!\d\.?)${written}(?!\.?\d)`, 'i').test(text)
}

/** Gives the text's own words for a quote. Models change spaces, case and the width of punctuation. */
function createLocator(text: string): (quote: string) => string | undefined {
  const squeeze = (written: string): string => written.normalize('NFKC').toLowerCase().replace(/\s/g, '')
  const signs = [...text.matchAll(/\S/gu)].map(({ 0: sign, index }) => ({ sign, index, key: squeeze(sign) }))
  const whole = signs.map(({ key }) => key).join('')
  const owners = signs.flatMap((sign) => Array.from({ length: sign.key.length }, () => sign))
  return (quote) => {
    const wanted = squeeze(quote)
    const at = wanted.length < 2 ? -1 : whole.indexOf(wanted)
    const [first, last] = [owners[at], owners[at + wanted.length - 1]]
    return first && last && text.slice(first.index, last.index + last.sign.length)
  }
}
