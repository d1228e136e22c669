import type { Claim } from '@/lib/evidence/model/claim'
import type { VersionRange } from '@/lib/evidence/model/vulnerability'
import { compareNumbers } from './versions/order'

// A vendor may fix a flaw in the next release and also in a hotfix of the present one. "Before 10.1.15" then
// covers 10.1.14-h8 by the letter.

/** PAN-OS's 10.1.14-h8, and Junos's 22.4R2-S2 and 22.4R2-S2-EVO. */
const HOTFIX = /^v?(\d[\d.r]*-(?:hf?|s))(\d+(?:\.\d+)?)(-evo)?$/

function readHotfix(text: string): { release: string; numbers: string[] } | null {
  const [, release, numbers, edition = ''] = HOTFIX.exec(text.toLowerCase()) ?? []
  return numbers ? { release: release + edition, numbers: numbers.split('.') } : null
}

export function isHotfix(text: string): boolean {
  return readHotfix(text) !== null
}

/** The claim's hotfix for this very release, if the version has it and every other one for that release. */
export function findHotfix({ hotfixes = [] }: Claim, text: string): string | undefined {
  const installed = hotfixes.length > 0 && readHotfix(text)
  if (!installed) return undefined
  const own = hotfixes.filter((fix) => readHotfix(fix)?.release === installed.release)
  const isReached = (fix: string): boolean =>
    compareNumbers(installed.numbers, readHotfix(fix)?.numbers ?? []) >= 0
  return own.every(isReached) ? own[0] : undefined
}

/** The range ends at another release's fix, and does not tell this release's hotfixes apart. */
export function passesOver(range: VersionRange, hotfix: string): boolean {
  if (range.kind !== 'between' || range.to?.inclusive !== false) return false
  const release = readHotfix(hotfix)?.release
  return [range.from, range.to].every((bound) => readHotfix(bound?.version ?? '')?.release !== release)
}
