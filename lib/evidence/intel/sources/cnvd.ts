import { SaxesParser } from 'saxes'
import { AppError } from '@/lib/base/errors'
import { addToGroup } from '@/lib/base/groups'
import type { JsonObject } from '@/lib/base/json'
import { linksOf, textOf, textsOf, timeOf } from '@/lib/base/loose-json'
import type { Origin } from '@/lib/evidence/model/vulnerability'
import { claimsOfListed } from '../claims/listed'
import { type Item, rowAt, splitBefore } from '../import/item'
import { aliasesAmong, badMember, recordIdOf } from '../record-ids'
import { type Row, storedIntel } from '../store'
import { blankRecord, type Reading, type RowSource, ratingIn } from './source'

export const cnvd: RowSource = {
  service: null,
  covers: (id) => /^(CVE|CNVD)-/.test(id),
  read: readCnvd,
  imports: { fileName: /^[\d-]{10}_[\d-]{10}\.xml$/i, text: { recognises: isCnvdXml, read: readCnvdXml } },
}

/** The texts of one `<vulnerability>`, by element name. */
export type CnvdEntry = Record<string, string[]>

function cnvdRowOf(entry: CnvdEntry): Row {
  const id = recordIdOf(entry.number?.[0])
  if (!id || !/^CNVD-(C-)?\d{4}-\d+$/.test(id)) throw badMember('CNVD', 'number', entry.number?.[0])
  const cves = (entry.cveNumber ?? []).flatMap((text) => text.match(/CVE-\d{4}-\d{4,19}/gi) ?? [])
  const updatedAt = timeOf(entry.openTime?.[0])
  return {
    source: 'cnvd',
    id,
    updatedAt,
    aliases: aliasesAmong(cves, id),
    bodyJson: storedIntel.record.write(entry),
  }
}

function readCnvd(id: string, entry: JsonObject, origin: Origin): Reading {
  const text = (name: string): string | null => textOf(textsOf(entry[name])[0]?.replace(/\r\n?/g, '\n'))
  const [title, openedAt] = [text('title'), timeOf(text('openTime'))]
  const record = {
    ...blankRecord(id, origin),
    title,
    description: text('description'),
    publishedAt: openedAt,
    updatedAt: openedAt,
    references: linksOf(text('referenceLink')?.split(/\s+/)),
  }
  // CNVD spells it so.
  const rating = ratingIn(text('serverity') ?? text('severity'))
  const listing = { source: 'cnvd', id, title, rating, fix: text('formalWay') } as const
  return { source: 'cnvd', record, claims: claimsOfListed('cnvd', id, textsOf(entry.product)), listing }
}

const MAX_RECORD = 4 * 1024 * 1024
const MAX_DEPTH = 20
const [START, END] = [/<vulnerability[\s>]/, /<\/vulnerability\s*>/]

/** CNVD spells its root element so. */
function isCnvdXml(head: string): boolean {
  return /^\s*</.test(head) && /<(!DOCTYPE\s+)?vulnerabilitys[\s/>[]/.test(head)
}

/** Each record is parsed by itself, so that a broken one costs only itself. */
export async function* readCnvdXml(
  chunks: AsyncIterable<string> | string[],
  head: string,
): AsyncGenerator<Item> {
  if (/<!(DOCTYPE|ENTITY)/i.test(head.split(START)[0] ?? '')) {
    throw new AppError('invalid-xml', {
      en: 'The XML has a DOCTYPE or entities, which are not allowed.',
      zh: 'XML 含有 DOCTYPE 或实体声明，不予导入。',
    })
  }
  let [line, record, last] = [1, 0, '']
  for await (const part of splitBefore(chunks, START, MAX_RECORD)) {
    if (part.search(START) === 0) yield rowAt(++record, line, () => cnvdRowOf(parseCnvdEntry(part)))
    line += part.split('\n').length - 1
    last = part
  }
  if (!/<\/vulnerabilitys\s*>|<vulnerabilitys[^<>]*\/>/.test(last)) {
    throw new AppError('invalid-xml', {
      en: 'The file ends before its list does.',
      zh: '列表尚未结束，文件已中断。',
    })
  }
  yield { kind: 'list' }
}

function parseCnvdEntry(part: string): CnvdEntry {
  const end = END.exec(part)
  const entry = new Map<string, string[]>()
  const texts: string[] = []
  const parser = new SaxesParser()
  const addText = (text: string): void => void texts.push(`${texts.pop() ?? ''}${text}`)
  parser.on('opentag', () => {
    if (texts.push('') <= MAX_DEPTH) return
    throw new AppError('invalid-xml', {
      en: `Elements are nested more than ${MAX_DEPTH} deep.`,
      zh: `元素嵌套超过 ${MAX_DEPTH} 层。`,
    })
  })
  parser.on('text', addText)
  parser.on('cdata', addText)
  parser.on('closetag', ({ name }) => {
    const text = texts.pop()?.trim()
    if (text) addToGroup(entry, name, text)
  })
  parser.on('error', ({ message }) => {
    const cause = message.replace(/^\d+:\d+: /, '')
    throw new AppError('invalid-xml', {
      en: `This is not valid XML: ${cause}`,
      zh: `不是有效的 XML：${cause}`,
    })
  })
  parser.write(end ? part.slice(0, end.index + end[0].length) : part).close()
  return Object.fromEntries(entry)
}
