import { posix } from 'node:path'
import { decodeText } from '@/lib/base/decode-text'
import { isAppError } from '@/lib/base/errors'
import { childOf, elementsAt, readXml, textAt, type XmlElement } from '@/lib/base/xml'
import { type Enclosed, type ReadEnclosed, withEnclosed } from './enclosed'
import { type NoticeText, PICTURES } from './notice-text'
import { type Drawing, draw, piecesOf } from './ofd-drawing'
import { checkPageCount, hasText, readPages } from './pages'
import { damaged, encrypted, NOTICE_LIMITS, unpacksTooLarge } from './refusals'
import { decodePicture } from './scan/picture'
import type { ReadPicture } from './scan/scanner'
import type { ZipEntry } from './zip'

// GB/T 33190: OFD.xml names the documents, each of those its pages, and a page what is drawn where.

/** More than a rounded frame or an emblem has. */
const MOST_CURVES = 40

/** An XML file of the package. What it points to is found from its folder. */
interface Part {
  root: XmlElement
  folder: string
}

class Package {
  readonly budget = { left: NOTICE_LIMITS.elements as number }
  private elements = 0
  private readonly entries: Map<string, ZipEntry>
  private readonly parts = new Map<ZipEntry, Part>()

  constructor(entries: ZipEntry[]) {
    this.entries = new Map(entries.map((entry) => [posix.resolve('/', entry.name).toLowerCase(), entry]))
  }

  /** Writers differ in case, in slashes, and in whether a path from the top starts with one. */
  find(folder: string, location?: string | null): ZipEntry | undefined {
    const path = (location ?? '').trim().replaceAll('\\', '/')
    const from = (base: string) => this.entries.get(posix.resolve('/', base, path).toLowerCase())
    return from(folder) ?? from('')
  }

  async open(folder: string, location?: string | null): Promise<Part> {
    const entry = this.find(folder, location)
    if (!entry) throw new Error(`${location} is missing`)
    const part = this.parts.get(entry) ?? { root: await this.parse(entry), folder: posix.dirname(entry.name) }
    this.parts.set(entry, part)
    return part
  }

  private async parse(entry: ZipEntry): Promise<XmlElement> {
    const xml = decodeText(await entry.read())
    for (const _ of xml.matchAll(/<[^/]/g))
      if (++this.elements > NOTICE_LIMITS.elements) throw unpacksTooLarge()
    return readXml(xml.trimStart())
  }
}

interface Page extends Drawing {
  /** The files of the pictures, by id. */
  media: Map<string, ZipEntry | undefined>
}

interface Document {
  pages: Page[]
  attachments: Enclosed[]
  /** Comments that hold a version, or a revision that stands beside the pages. */
  hasSideNotes: boolean
}

export async function ofdText(
  entries: ZipEntry[],
  readEnclosed: ReadEnclosed,
  readPicture: ReadPicture,
): Promise<NoticeText> {
  const documents = await readDocuments(new Package(entries)).catch((cause: unknown) => {
    throw isAppError(cause) && cause.code.startsWith('notice-') && cause.code !== 'notice-damaged'
      ? cause
      : damaged('OFD', cause)
  })
  const pages = documents.flatMap((document) => document.pages)
  const texts = pages.map(piecesOf)
  const { text, gaps } = await readPages(texts, async (index) => {
    const { pictures = [], media } = pages[index] ?? {}
    const file = media?.get(pictures.toSorted((a, b) => b.area - a.area)[0]?.id ?? '')
    return file ? readPicture(async () => decodePicture(await file.read())) : []
  })
  // Of a page without text, the largest picture has been read.
  const hasPictures =
    documents.some(({ hasSideNotes }) => hasSideNotes) ||
    pages.some(
      ({ pictures, curves }, index) =>
        pictures.length > (hasText(texts[index] ?? []) ? 0 : 1) || curves > MOST_CURVES,
    )
  const own = { text, gaps: hasPictures ? [...gaps, PICTURES] : gaps }
  const attachments = documents.flatMap((document) => document.attachments)
  return { format: 'ofd', ...(await withEnclosed(own, attachments, readEnclosed)) }
}

async function readDocuments(files: Package): Promise<Document[]> {
  if (files.find('', 'Encryptions.xml')) throw encrypted()
  const documents: Document[] = []
  for (const body of elementsAt((await files.open('', 'OFD.xml')).root, 'DocBody')) {
    const part = await files.open('', textAt(body, 'DocRoot'))
    const pages = elementsAt(part.root, 'Pages', 'Page')
    checkPageCount(documents.reduce((sum, each) => sum + each.pages.length, pages.length))
    const drawings: Page[] = []
    for (const { attributes } of pages) drawings.push(await drawPage(files, part, attributes.BaseLoc))
    documents.push({
      pages: drawings,
      attachments: await listAttachments(files, part),
      hasSideNotes: elementsAt(body, 'Versions', 'Version').length > 0 || (await hasComments(files, part)),
    })
  }
  if (documents.every(({ pages }) => pages.length === 0)) throw new Error('No pages')
  return documents
}

async function drawPage(files: Package, document: Part, location?: string): Promise<Page> {
  const page = await files.open(document.folder, location)
  const parts = [page]
  const templates = elementsAt(document.root, 'CommonData', 'TemplatePage')
  for (const { attributes } of elementsAt(page.root, 'Template')) {
    const template = templates.find((each) => each.attributes.ID === attributes.TemplateID)
    parts.push(await files.open(document.folder, template?.attributes.BaseLoc))
  }
  const groups = new Map<string, XmlElement>()
  const media: Page['media'] = new Map()
  for (const { root, folder } of await listResources(files, [document, ...parts])) {
    const base = posix.resolve('/', folder, root.attributes.BaseLoc ?? '')
    for (const item of elementsAt(root, 'MultiMedias', 'MultiMedia')) {
      const path = textAt(item, 'MediaFile')
      media.set(item.attributes.ID ?? '', files.find(base, path) ?? files.find(folder, path))
    }
    for (const group of elementsAt(root, 'CompositeGraphicUnits', 'CompositeGraphicUnit'))
      groups.set(group.attributes.ID ?? '', group)
  }
  const layers = parts.flatMap(({ root }) => elementsAt(root, 'Content'))
  return { ...draw(layers, groups, files.budget), media }
}

/** Files name lists that they lack. What is drawn from a missing one counts as a picture. */
async function listResources(files: Package, owners: Part[]): Promise<Part[]> {
  const lists: Part[] = []
  for (const { root, folder } of owners) {
    for (const { name, text } of (childOf(root, 'CommonData') ?? root).children)
      if (name.endsWith('Res') && files.find(folder, text)) lists.push(await files.open(folder, text))
  }
  return lists
}

async function listAttachments(files: Package, { root, folder }: Part): Promise<Enclosed[]> {
  const location = textAt(root, 'Attachments')
  if (!files.find(folder, location)) return []
  const list = await files.open(folder, location)
  return elementsAt(list.root, 'Attachment').map((attachment) => {
    const path = textAt(attachment, 'FileLoc')
    const entry = files.find(list.folder, path) ?? files.find(folder, path)
    return {
      name: attachment.attributes.Name ?? path ?? '',
      read: entry?.read ?? (() => Promise.reject(damaged('OFD', new Error(`${path} is missing`)))),
    }
  })
}

async function hasComments(files: Package, { root, folder }: Part): Promise<boolean> {
  const location = textAt(root, 'Annotations')
  if (!files.find(folder, location)) return false
  const list = await files.open(folder, location)
  for (const page of elementsAt(list.root, 'Page')) {
    const path = textAt(page, 'FileLoc')
    if (!files.find(list.folder, path)) continue
    for (const note of elementsAt((await files.open(list.folder, path)).root, 'Annot')) {
      if (/^(Watermark|Link)$/.test(note.attributes.Type ?? '')) continue
      const { runs } = draw(elementsAt(note, 'Appearance'), new Map(), files.budget)
      const drawn = runs.flatMap(({ glyphs }) => glyphs.map(({ text }) => text)).join('')
      if (/\d\.[\dx]|版本|CVE/i.test(`${textAt(note, 'Remark')} ${drawn}`)) return true
    }
  }
  return false
}
