import { crc32 } from 'node:zlib'
import { messageOf } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import type { Maybe } from '@/lib/base/text'
import { blockText, type ReportModel } from '@/lib/report/document/model'
import { type Gate, tally } from '@/lib/workflow/gate-result'
import { squeezed } from './report-text'
import { sampleReport } from './samples'
import { GATE_HEADINGS } from './vocabulary'

export interface FileSubject {
  model: ReportModel
  bytes: Uint8Array
}

const DOCUMENT = 'word/document.xml'
const REQUIRED = ['[Content_Types].xml', '_rels/.rels', DOCUMENT, 'word/styles.xml']

export const FILE_GATE: Gate<FileSubject> = {
  ...GATE_HEADINGS.file,
  async check({ model, bytes }) {
    const parts = await readParts(bytes).catch(messageOf)
    if (typeof parts === 'string')
      return tally([{ en: `The file does not open: ${parts}`, zh: `文件无法打开：${parts}` }])
    const text = squeezed(parts.get(DOCUMENT)?.text ?? '')
    return tally([
      ...REQUIRED.map((name) => !parts.has(name) && lacks({ en: name, zh: ` ${name}` })),
      ...[...parts].map(
        ([name, { damage }]) =>
          damage !== null && { en: `${name} is damaged: ${damage}`, zh: `${name} 已损坏：${damage}` },
      ),
      ...frameOf(model).map(([name, own]) => (!own.trim() || !text.includes(squeezed(own))) && lacks(name)),
      !model.body.some((block) => blockText(block).trim()) && lacks({ en: 'a body', zh: '正文' }),
      ...checkInOrder(text, contentOf(model)),
    ])
  },
  good: () => rendered(sampleReport().model),
  async bad() {
    const { model } = sampleReport()
    return { ...(await rendered({ ...model, body: model.body.slice(0, -1) })), model }
  },
}

async function rendered(model: ReportModel): Promise<FileSubject> {
  const { renderDocx } = await import('@/lib/report/document/render')
  return { model, bytes: await renderDocx(model) }
}

function lacks({ en, zh }: Phrase): Phrase {
  return { en: `The file lacks ${en}.`, zh: `文件缺少${zh}。` }
}

function frameOf(model: ReportModel): [Phrase, string][] {
  const { copyNumber, secrecy, urgency } = model.corner ?? {}
  const parts: [Phrase, Maybe<string>][] = [
    [{ en: 'the copy number', zh: '份号' }, copyNumber],
    [{ en: 'the classification', zh: '密级' }, secrecy],
    [{ en: 'the urgency', zh: '紧急程度' }, urgency],
    [{ en: 'the issuer’s mark', zh: '发文机关标志' }, model.mark],
    [{ en: 'the document number', zh: '发文字号' }, model.number],
    [{ en: 'the signer', zh: '签发人' }, model.signer?.text],
    [{ en: 'the title', zh: '标题' }, model.title],
    [{ en: 'the recipient', zh: '主送机关' }, model.recipient],
    [{ en: 'the signature', zh: '发文机关署名' }, model.signature.name],
    [{ en: 'the date', zh: '成文日期' }, model.date],
    [{ en: 'the imprint', zh: '版记' }, model.imprint.printedOn],
  ]
  return parts.flatMap(([name, text]) => (typeof text === 'string' ? [[name, text]] : []))
}

function contentOf({ body, attachments }: ReportModel): [Phrase, string][] {
  return [
    ...body.map((block, index): [Phrase, string] => [
      { en: `paragraph ${index + 1} of the body`, zh: `正文第 ${index + 1} 段` },
      blockText(block),
    ]),
    ...attachments.flatMap(({ title, rows }): [Phrase, string][] => [
      [{ en: `the attachment “${title}”`, zh: `附件“${title}”` }, title],
      ...rows.map((row, index): [Phrase, string] => [
        { en: `row ${index + 1} of “${title}”`, zh: `“${title}”的第 ${index + 1} 行` },
        row.join(''),
      ]),
    ]),
  ]
}

/** Each is looked for after the one before, so that one copy cannot stand for two. */
function checkInOrder(text: string, pieces: [Phrase, string][]): (Phrase | false)[] {
  let from = 0
  return pieces.map(([name, piece]) => {
    const wanted = squeezed(piece)
    const at = text.indexOf(wanted, from)
    if (at >= 0) from = at + wanted.length
    return at < 0 && lacks(name)
  })
}

interface Part {
  text: string
  damage: string | null
}

/** With other libraries than the ones that wrote it. */
async function readParts(bytes: Uint8Array): Promise<Map<string, Part>> {
  const [{ fromBufferPromise }, { SaxesParser }] = await Promise.all([import('yauzl'), import('saxes')])
  const zip = await fromBufferPromise(Buffer.from(bytes))
  const parts = new Map<string, Part>()
  for await (const entry of zip.eachEntry()) {
    if (!/\.(xml|rels)$/.test(entry.fileName)) continue
    const part: Part = { text: '', damage: null }
    parts.set(entry.fileName, part)
    try {
      const content = Buffer.concat(await (await zip.openReadStreamPromise(entry)).toArray())
      if (crc32(content) !== entry.crc32) throw new Error('wrong checksum')
      const parser = new SaxesParser({ xmlns: true })
      parser.on('text', (text) => {
        part.text += text
      })
      parser.write(content.toString()).close()
    } catch (error) {
      part.damage = messageOf(error)
    }
  }
  return parts
}
