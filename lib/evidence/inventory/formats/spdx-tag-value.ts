import type { JsonObject } from '@/lib/base/json'
import { damaged } from '@/lib/base/xml'

const PAIR = /^\s*([A-Za-z]+)\s*:(.*)$/s
const PACKAGE_MEMBERS = new Map([
  ['PackageVersion', 'versionInfo'],
  ['PackageSupplier', 'supplier'],
  ['PackageSourceInfo', 'sourceInfo'],
])

/** Any amount of comment may stand before the first tag. */
export function isTagValue(text: string): boolean {
  return /^[ \t]*SPDXVersion[ \t]*:[ \t]*SPDX-\d/m.test(text)
}

/** As SPDX 2's JSON has it. A package's tags follow its name. */
export function readTagValue(text: string): JsonObject {
  const packages: (JsonObject & { externalRefs: JsonObject[] })[] = []
  const files: JsonObject[] = []
  const document: JsonObject = { packages, files }
  for (const [tag, value] of listPairs(text)) {
    const [current, member] = [packages.at(-1), PACKAGE_MEMBERS.get(tag)]
    if (tag === 'DocumentName') document.name = value
    else if (tag === 'Created') document.creationInfo = { created: value }
    else if (tag === 'FileName') files.push({ fileName: value })
    else if (tag === 'PackageName') packages.push({ name: value, externalRefs: [] })
    else if (tag === 'ExternalRef') {
      const [, referenceType = '', referenceLocator = ''] = value.split(/\s+/)
      current?.externalRefs.push({ referenceType, referenceLocator })
    } else if (member) {
      // Were a name's line lost, the next version would replace this package's.
      if (!current || member in current) throw damaged(`${tag} with no PackageName of its own`)
      current[member] = value
    }
  }
  return document
}

/** What stands between `<text>` and `</text>` is one value, even where its lines look like tags. */
function* listPairs(text: string): Generator<[tag: string, value: string]> {
  let open: { tag: string; lines: string[] } | null = null
  for (const line of text.split(/\r\n?|\n/)) {
    if (open) open.lines.push(line)
    else {
      const [, tag, value = ''] = PAIR.exec(line) ?? []
      if (!tag) continue
      if (value.trimStart().startsWith('<text>')) open = { tag, lines: [value.replace('<text>', '')] }
      else yield [tag, value.trim()]
    }
    if (!open || !line.includes('</text>')) continue
    yield [open.tag, open.lines.join('\n').split('</text>')[0]?.trim() ?? '']
    open = null
  }
  if (open) throw damaged(`the <text> of ${open.tag} is not closed`)
}
