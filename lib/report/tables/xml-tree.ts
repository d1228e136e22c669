import { SaxesParser } from 'saxes'
import { damaged, MAX_DEPTH, tooDeep } from '@/lib/base/xml'

// Unlike the readers' XML, this keeps prefixes and order, so that a part can be written back as it was.

export interface Element {
  /** With its prefix. */
  name: string
  attributes: Record<string, string | undefined>
  children: (Element | string)[]
}

export function parseTree(xml: string): Element {
  const parser = new SaxesParser()
  const document: Element = { name: '', attributes: {}, children: [] }
  const open = [document]
  const add = (child: Element | string): void => void open.at(-1)?.children.push(child)
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length > MAX_DEPTH) throw tooDeep()
    const element = { name, attributes: { ...attributes }, children: [] }
    add(element)
    open.push(element)
  })
  parser.on('closetag', () => void open.pop())
  parser.on('text', add)
  parser.on('cdata', add)
  parser.on('error', ({ message }) => {
    throw damaged(`XML ${message.slice(0, 120).replace(/\.$/, '')}`)
  })
  parser.write(xml).close()
  return listChildren(document)[0] ?? document
}

export function writeTree(root: Element): string {
  const coded = (sign: string): string => `&#${sign.charCodeAt(0)};`
  const write = (node: Element | string): string => {
    if (typeof node === 'string') return node.replace(/[&<>\r]/g, coded)
    const attributes = Object.entries(node.attributes).map(([name, value]) =>
      value === undefined ? '' : ` ${name}="${value.replace(/[&<"\t\n\r]/g, coded)}"`,
    )
    const start = `<${node.name}${attributes.join('')}`
    return node.children.length > 0
      ? `${start}>${node.children.map(write).join('')}</${node.name}>`
      : `${start}/>`
  }
  return `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${write(root)}`
}

export function localName({ name }: Element): string {
  return name.slice(name.indexOf(':') + 1)
}

export function listChildren(parent: Element | undefined, name?: string): Element[] {
  return (parent?.children ?? []).filter(
    (child): child is Element => typeof child !== 'string' && (!name || localName(child) === name),
  )
}

/** At any depth, in order. */
export function listBelow(parent: Element, name?: string): Element[] {
  return listChildren(parent).flatMap((child) => [
    ...(!name || localName(child) === name ? [child] : []),
    ...listBelow(child, name),
  ])
}

export function innerText(element: Element | undefined): string {
  return (element?.children ?? [])
    .map((child) => (typeof child === 'string' ? child : innerText(child)))
    .join('')
}

/** A new element in the namespace of `beside`. */
export function createElement(
  beside: Element,
  name: string,
  attributes: Element['attributes'] = {},
  children: Element['children'] = [],
): Element {
  return { name: beside.name.slice(0, beside.name.indexOf(':') + 1) + name, attributes, children }
}

export function removeChildren(parent: Element | undefined, isGone: (child: Element) => boolean): void {
  if (parent) parent.children = parent.children.filter((child) => typeof child === 'string' || !isGone(child))
}
