import { SaxesParser } from 'saxes'
import { AppError } from './errors'

export const MAX_DEPTH = 100

export interface XmlElement {
  /** Without its namespace prefix. */
  name: string
  attributes: Record<string, string | undefined>
  text: string
  children: XmlElement[]
}

/** By element name. Each gets the finished element, which is then dropped so that a large file stays small. */
export type Consumers = Record<string, (element: XmlElement) => void>

export interface XmlReader {
  write(text: string): void
  /** The root, without the elements that were consumed. */
  end(): XmlElement
}

/** Entities that a file declares are never expanded. */
export function xmlReader(consumers: Consumers = {}): XmlReader {
  const parser = new SaxesParser()
  const document: XmlElement = { name: '', attributes: {}, text: '', children: [] }
  const open = [document]
  const innermost = (): XmlElement => open[open.length - 1] ?? document
  const addText = (text: string): void => {
    innermost().text += text
  }
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length > MAX_DEPTH) throw tooDeep()
    open.push({ name: name.slice(name.indexOf(':') + 1), attributes, text: '', children: [] })
  })
  parser.on('text', addText)
  parser.on('cdata', addText)
  parser.on('closetag', () => {
    const element = open.pop() ?? document
    if (Object.hasOwn(consumers, element.name)) consumers[element.name]?.(element)
    else innermost().children.push(element)
  })
  parser.on('error', ({ message }) => {
    throw damaged(`XML ${message.slice(0, 120).replace(/\.$/, '')}`)
  })
  return {
    write: (text) => void parser.write(text),
    end() {
      parser.close()
      return document.children[0] ?? document
    },
  }
}

export function readXml(text: string, consumers?: Consumers): XmlElement {
  const reader = xmlReader(consumers)
  reader.write(text)
  return reader.end()
}

/** The elements at the end of a path of names. */
export function elementsAt(parent: XmlElement, ...path: string[]): XmlElement[] {
  return path.reduce(
    (found, name) => found.flatMap(({ children }) => children.filter((child) => child.name === name)),
    [parent],
  )
}

export function childOf(parent: XmlElement, name: string): XmlElement | undefined {
  return parent.children.find((child) => child.name === name)
}

export function textAt(parent: XmlElement, name: string): string | null {
  return childOf(parent, name)?.text.trim() || null
}

export function damaged(detail: string): AppError {
  return new AppError('damaged-file', {
    en: `The file is cut off or damaged (${detail}). Export or copy it again.`,
    zh: `文件不完整或已损坏（${detail}）。请重新导出或复制。`,
  })
}

export function tooDeep(): AppError {
  return new AppError('nested-too-deep', {
    en: `The file is nested more than ${MAX_DEPTH} levels deep, which is the limit.`,
    zh: `文件嵌套超过 ${MAX_DEPTH} 层的上限。`,
  })
}
