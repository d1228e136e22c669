import { isObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { objectOf } from '@/lib/base/loose-json'
import { IMPORTED_FILES } from '@/lib/evidence/model/sources'
import { SOURCES } from '../sources/list'
import { SIGMA_IMPORT } from '../sources/sigma'
import type { ImportFormat } from '../sources/source'

const FORMATS = [...Object.values(SOURCES).flatMap(({ imports }) => imports ?? []), SIGMA_IMPORT]
const JSON_FORMATS = FORMATS.flatMap(({ json }) => json ?? [])
const LISTS = JSON_FORMATS.flatMap(({ lists = [] }) => lists)

const OTHER_FORMATS: [string, RegExp][] = [
  ['JSON Schema', /"\$schema"\s*:\s*"https?:\/\/json-schema/],
  ['CVE JSON 4', /"CVE_data_meta"/],
  ['KEV CSV', /^"?cveID"?,/],
]

export function findJsonFormat(json: unknown): ImportFormat['json'] {
  return isObject(json) ? JSON_FORMATS.find((format) => format.recognises(json)) : undefined
}

export function findTextFormat(head: string): ImportFormat['text'] {
  return FORMATS.find(({ text }) => text?.recognises(head))?.text
}

/** The records of a feed or of an API's reply. `null` when this is neither. */
export function recordsOfList(json: unknown): unknown[] | null {
  const body = objectOf(json)
  const has = (word: string): boolean => word in body || Object.values(body).includes(word)
  for (const { member, isMarked } of LISTS) {
    const list = body[member]
    if (Array.isArray(list) && (isMarked(has) || list.some(findJsonFormat))) return list
  }
  return null
}

/** Whether the start of a value ends at the "[" of a feed's records. */
export function opensRecordList(opening: string): boolean {
  const opened = /"(\w+)"\s*:\s*\[$/.exec(opening)?.[1]
  return LISTS.some(
    ({ member, isMarked }) => member === opened && isMarked((word) => opening.includes(`"${word}"`)),
  )
}

/** For text that does not parse: whether it was a record or a catalog before it was damaged. */
export function looksImportable(text: string): boolean {
  return JSON_FORMATS.some(({ mark }) => mark?.test(text))
}

export function isNamedAsImportable(path: string): boolean {
  const name = /(?:^|[/\\])([^/\\]+\.(?:json|ya?ml|csv|xml))(?:\.gz|\.zip)?$/i.exec(path)?.[1]
  return name !== undefined && FORMATS.some(({ fileName }) => fileName.test(name))
}

/** Why a file that starts with `head` is not imported. */
export function otherKind(head: string): Phrase {
  const format = OTHER_FORMATS.find(([, mark]) => mark.test(head))?.[0]
  const { en, zh } = format
    ? { en: `This is in the ${format} format.`, zh: `该文件为 ${format} 格式。` }
    : /^\s*<(!doctype )?html/i.test(head)
      ? { en: 'This is a web page.', zh: '该文件是网页。' }
      : { en: 'This is another kind of file.', zh: '该文件属于其他类型。' }
  return {
    en: `${en} Only ${IMPORTED_FILES.en} are imported.`,
    zh: `${zh}仅支持导入 ${IMPORTED_FILES.zh}。`,
  }
}
