import { inPool } from '@/lib/platform/pool/pool'
import type { FormContent } from './content'

/** In characters, which leaves room within the 255 bytes that most file systems allow. */
const LONGEST_NAME = 60
/** One process of the pool stays free for others. */
const WRITTEN_AT_ONCE = 2

/** A name that Windows, macOS and Linux all take, and that names no folder. */
export function toFileName(text: string): string {
  const plain = text.normalize('NFC').replace(/[\\/:*?"<>|\p{Cc}\p{Cf}\p{Cs}]/gu, '_')
  const name = [...plain]
    .slice(0, LONGEST_NAME)
    .join('')
    .trim()
    .replace(/^[.~]|\.$/g, '_')
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name) ? `_${name}` : name
}

/** By file name, a form for each unit. Each is a task of its own, so that none meets the pool's time limit. */
export async function writeFormFiles(forms: FormContent[]): Promise<Record<string, Uint8Array>> {
  const taken = new Set<string>()
  const files: Record<string, Uint8Array> = {}
  for (let start = 0; start < forms.length; start += WRITTEN_AT_ONCE) {
    const some = forms.slice(start, start + WRITTEN_AT_ONCE)
    const written = await Promise.all(some.map((form) => inPool('writeForm', [form])))
    for (const [at, { unitName }] of some.entries()) {
      const stem = toFileName(unitName)
      let name = stem
      for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${stem} (${number})`
      taken.add(name.toLowerCase())
      files[`${name}.xlsx`] = written[at] as Uint8Array
    }
  }
  return files
}
