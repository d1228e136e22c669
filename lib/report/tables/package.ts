import { posix } from 'node:path'
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { isEncrypted, isOldOfficeFile, openFile } from '@/lib/base/tables/read-file'
import { encryptedWorkbook } from '@/lib/base/tables/sheet'
import { damaged } from '@/lib/base/xml'
import { type Element, listBelow, listChildren, parseTree, writeTree } from './xml-tree'

// A workbook is changed in place, since a library that writes one anew keeps only what it knows.

export const WORKBOOK = 'xl/workbook.xml'
const EXPECTED = { en: 'A table to fill must be an .xlsx workbook.', zh: '待填表格须为 .xlsx 工作簿。' }

export interface Worksheet {
  name: string
  path: string
  isHidden: boolean
  /** What each row shows, by its number. A cell that is merged downwards shows in each of its rows. */
  texts: Map<number, string[]>
}

export interface Workbook {
  sheets: Worksheet[]
  /** What is changed in the tree is saved. A part that is never asked for stays byte for byte. */
  part(path: string): Element
  /** The parts that one refers to, of a kind such as `styles`. */
  linked(path: string, kind: string): string[]
  remove(path: string): void
  save(): Uint8Array
}

const OLD = {
  en: 'This is an old Office or WPS file, such as .xls or .et. Open it and save it as .xlsx.',
  zh: '这是旧版 Office 或 WPS 文件（如 .xls、.et）。请打开后另存为 .xlsx。',
}

export async function openWorkbook(bytes: Uint8Array): Promise<Workbook> {
  // Such a file could be read, but not filled in.
  if (isOldOfficeFile(bytes))
    throw isEncrypted(bytes) ? encryptedWorkbook() : new AppError('old-office-file', OLD)
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b
  const files = isZip ? unpack(bytes) : {}
  const read = await openFile(bytes, EXPECTED).catch((error: unknown) => {
    throw isAppError(error) && error.code === 'not-an-inventory'
      ? new AppError('not-a-table', error.phrase)
      : error
  })
  if (!isZip || typeof read === 'string') throw new AppError('not-a-table', EXPECTED)
  const names = new Map(Object.keys(files).map((name) => [name.toLowerCase(), name]))
  const trees = new Map<string, Element>()

  function part(path: string): Element {
    const name = names.get(path.toLowerCase()) ?? path
    const file = files[name]
    if (!file) throw damaged(`${path} is missing`)
    const tree = trees.get(name) ?? parseTree(strFromU8(file))
    trees.set(name, tree)
    return tree
  }

  function listLinks(path: string): { id?: string; kind: string; path: string }[] {
    const [folder, links] = [posix.dirname(path), linksPath(path)]
    return (names.has(links.toLowerCase()) ? listChildren(part(links)) : [])
      .map(({ attributes: { Id, Type = '', Target = '' } }) => ({
        id: Id,
        kind: posix.basename(Type),
        path: posix.resolve('/', folder, Target).slice(1),
      }))
      .filter((link) => names.has(link.path.toLowerCase()))
  }

  const links = listLinks(WORKBOOK)
  return {
    sheets: listBelow(part(WORKBOOK), 'sheet').map(({ attributes }, at) => {
      const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1]
      return {
        name: attributes.name ?? '',
        path: links.find((link) => link.id === id)?.path ?? '',
        isHidden: (attributes.state ?? 'visible') !== 'visible',
        texts: new Map(read[at]?.rows.map(({ line, cells }) => [line, cells])),
      }
    }),
    part,
    linked: (path, kind) => listLinks(path).flatMap((link) => (link.kind === kind ? link.path : [])),
    remove: (path) => void delete files[names.get(path.toLowerCase()) ?? path],
    save: () =>
      zipSync({
        ...files,
        ...Object.fromEntries([...trees].map(([name, tree]) => [name, strToU8(writeTree(tree))])),
      }),
  }
}

export function linksPath(path: string): string {
  return `${posix.dirname(path)}/_rels/${posix.basename(path)}.rels`
}

/** No part unpacks to more than the size that it declares. */
function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  let size = 0
  try {
    return unzipSync(bytes, {
      filter({ originalSize }) {
        size += originalSize
        if (size <= LIMITS.tableUnpackedBytes) return true
        const limit = formatBytes(LIMITS.tableUnpackedBytes)
        throw new AppError('archive-too-large', {
          en: `A table to fill may unpack to ${limit}, and this one exceeds that.`,
          zh: `待填表格解压后不得超过 ${limit}，该文件已超出。`,
        })
      },
    })
  } catch (error) {
    throw isAppError(error) ? error : damaged(messageOf(error))
  }
}
