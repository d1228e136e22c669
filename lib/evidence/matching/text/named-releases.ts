import type { Component } from '@/lib/evidence/model/component'
import { remembered } from '../remembered'
import { isSameProduct } from './product-names'

// Some products are listed by release, with no version: Windows 11 Version 22H2, Word 2016, e-cology9.

export interface NamedRelease {
  /** As it was listed. */
  text: string
  /** `Windows`, `Windows Server`, or the product's name without its release. */
  family: string
  /** 11, 2016, 2012 R2. */
  release: string
  /** 22H2, 1809. */
  feature: string | null
  /** Service packs and cumulative updates: sp1, cu12. */
  update: string | null
}

const LONGEST = 200
const WINDOWS =
  /^(?:(?:microsoft|微软|ms)[ :]*)*(?:win(?:dows?)? ?(server)?|(server)(?= ?20))(?:[ :]*(?:server|rt|version))*[ :]*(?=\d|xp|vista)/i
const NUMBER = String.raw`(?:20[0-3]\d(?: ?R2)?|8\.1|\d\d?(?![\dh])|xp|vista)`
const OF_WINDOWS = new RegExp(String.raw`^${NUMBER}(?: ?(?:[,、/和及]|and) ?${NUMBER}(?![\d.]))*`, 'i')
const OF_OTHERS =
  /^(\D{0,80}?(?:\p{L}{3}(?: [SE]E)?|\p{sc=Han}[A-Z]{0,2}))(?:[ :]+v?)?((?:20[0-3]\d|\d\d?)(?: ?[,、/和及] ?(?:20[0-3]\d|\d\d?))*(?: ?R2)?)(?:\.0)?(?![\d.])(.*)$/iu
const FEATURE = /\d\dH[12]|(?<![\d.])(?:1[5-9](?:0[379]|11)|2004)(?![\d.])/i
const UPDATE = /(?:(s)ervice ?pack|(s)p|(c)umulative ?update|(c)u) ?(\d+)/i
/** Ledgers do not say which processor a product was built for. */
const BUILT_FOR =
  / ?for ?(?:32-bit(?:\/64-bit)?|64-bit|x64|x86|ARM64|Itanium)(?:-based)?(?: ?(?:systems?|editions?))?| ?\((?:(?:32|64)-bit|Server ?Core)[^()]*\)|[ -]?(?:32|64|34) ?位(?:操作)?(?:系统)?/gi

export function withoutProcessor(text: string): string {
  return text.replace(BUILT_FOR, ' ').replace(/\s+/g, ' ').trim()
}

/** None for a line that has a range, a version, or words that are not understood. */
export const readReleases: (written: string) => NamedRelease[] = remembered((written) => {
  if (written.length > LONGEST) return []
  const text = withoutProcessor(written.normalize('NFKC'))
  if (/[<>≤≥~]|[之以][前后上下]|[至到除不未]|\b(?:before|prior|to|not|except|earlier|later)\b/i.test(text))
    return []
  const windows = WINDOWS.exec(text)
  const after = text.slice(windows?.[0].length)
  const listed = OF_WINDOWS.exec(after)?.[0]
  const [, name = '', numbers, rest = ''] = windows
    ? ['', /server/i.test(windows[0]) ? 'Windows Server' : 'Windows', listed, after.slice(listed?.length)]
    : (OF_OTHERS.exec(text) ?? [])
  const unknown = rest.replace(UPDATE, '').replace(/\b(?:rt|rtm|ltsc|for mac|editions?)\b|版本?|[ ,()]/gi, '')
  if (!numbers || /\d\.\d|^\./.test(rest) || (!windows && unknown !== '')) return []
  const [, ...update] = UPDATE.exec(rest) ?? []
  return numbers.split(/ ?(?:[,、/和及]|and) ?/).map((number) => ({
    text,
    family: name.replace(/:/g, ' ').trim(),
    release: number.toUpperCase().replace(/ ?R2/, ' R2'),
    feature: (windows && FEATURE.exec(rest)?.[0].toUpperCase()) || null,
    update: update.join('').toLowerCase() || null,
  }))
})

export function isWindowsRelease(text: string): boolean {
  return readReleases(text)[0]?.family.startsWith('Windows') === true
}

/** The listed release that a component is of. A build number may be a patched one, so that is left to the ranges. */
export function findRelease(
  listed: NamedRelease[],
  { product, version }: Component,
): NamedRelease | undefined {
  const [name, given] = [product ?? '', (version ?? '').replace(/^v(?=\d)/i, '')]
  const own = readReleases(name)[0]
  const repeats = own && given.toUpperCase().startsWith(own.release.split(' ')[0] ?? '')
  const [ours, more] = readReleases(`${repeats ? own.family : name} ${given}`.trim())
  if (!ours || more) return undefined
  const same = listed.filter(
    ({ release, family }) =>
      release === ours.release &&
      (family.startsWith('Windows') ? family === ours.family : isSameProduct(family, ours.family)),
  )
  // Beside "Windows 10 Version 1809", a bare "Windows 10" is the first of its kind and not all of them.
  const isWhole = ours.family !== 'Windows' || same.every(({ feature }) => feature === null)
  return same.find(
    (each) =>
      (each.feature === ours.feature || (each.feature === null && isWhole)) &&
      (each.update === null || ours.update === null || each.update === ours.update),
  )
}
