import { findContents, isCode, isCoverageTable } from './boilerplate'
import { type Field, fieldOf, NEXT_LABEL, splitLabel, splitNumbering } from './labels'
import type { Listing } from './versions'

/** A paragraph, a labelled value or a table cell. */
export interface Entry {
  /** Without its number and label. */
  text: string
  passage: string
  /** Its own label. */
  label: Field | null
  /** Its own label, or else the one that it stands under. */
  field: Field | null
  /** The words of the label, lead-in or column heading that gives it its field. */
  heading: string
  /** The place of its line in the notice. */
  line: number
  /** How many numbered headings it is under, counting its own number. */
  depth: number
  numbered: boolean
  /** The same for the cells of one row under column headings; otherwise `null`. */
  row: number | null
}

/** These hold one short value, so they do not govern the lines after it. */
const SHORT: Field[] = ['name', 'id', 'type', 'rating', 'exploited', 'document']
const LISTS: Field[] = ['versions', 'safe', 'product', 'conditions', 'address']
/** A row of a table with such a column says what the rest of it is about. */
const FIRST: Field[] = ['name', 'id', 'product', 'type']

const NESTED = -1

export function entriesOf(lines: string[]): Entry[] {
  const entries: Entry[] = []
  const outline: number[] = []
  let columns: (Field | null)[] | null = null
  let headings: string[] = []
  let nestedAt = Number.NaN
  let lastRow: number | null = null
  let governing: { field: Field; depth: number; heading: boolean; words: string; isInCell: boolean }[] = []
  const isChinese = lines.slice(0, 10).some((line) => /\p{sc=Han}{4}/u.test(line))
  const contents = findContents(lines)
  lines.forEach((line, index) => {
    const cells = cellsOf(line, columns?.length)
    const passage = cells.filter(Boolean).join(' | ')
    const place = { passage, line: index, depth: outline.length, numbered: false }
    if (contents.has(index)) {
      entries.push({ ...place, text: passage, label: 'document', field: 'document', heading: '', row: null })
      return
    }
    if (cells.length > 1 && (isHeading(cells) || isCoverageTable(cells))) {
      columns = cells.map((cell) => (isCoverageTable(cells) ? 'other' : fieldOf(cell)))
      headings = cells
      lastRow = null
      return
    }
    if (cells.length > 1 && columns && !fieldOf(cells[0] ?? '')) {
      const row = withBranchJoined(
        cells.map((text, column) => ({
          text,
          label: columns?.[column] ?? 'other',
          heading: headings[column] ?? '',
        })),
      )
      // Under a merged cell, a row goes on with the flaw above it.
      const naming = row.filter(({ label }) => label === 'name' || label === 'id')
      const goesOn = naming.length > 0 && naming.every(({ text }) => text === '')
      lastRow = goesOn ? (lastRow ?? index) : index
      const rank = ({ label }: { label: Field }): number =>
        FIRST.includes(label) ? FIRST.indexOf(label) : FIRST.length
      for (const { text, label, heading } of row.sort((a, b) => rank(a) - rank(b))) {
        if (!/^[-—/无]*$|^(暂无|n\/a)$/i.test(text) || label === 'exploited')
          entries.push({ ...place, text, label, heading, field: label, row: lastRow })
      }
      return
    }
    columns = null
    // A list that began in a cell ends with its row, and any list ends where a proof of concept starts.
    const isForeign = isCode(line, isChinese)
    const startsRow = cells.length > 1 && cells[0] !== '' && !/\d\.[\dx]/.test(line)
    if (isForeign || (startsRow && governing.at(-1)?.isInCell))
      governing = governing.filter(({ field }) => !LISTS.includes(field) && !SHORT.includes(field))
    if (isForeign) {
      const { field = null, words = '' } = governing.at(-1) ?? {}
      entries.push({ ...place, text: passage, label: null, field, heading: words, row: null })
      return
    }
    for (const part of partsOf(withoutGroupLabel(cells)).flatMap(withLeadInApart)) {
      const { style: written, rest } = splitNumbering(part)
      // A list of sentences that starts again at 1 lies within the section that is numbered like it.
      const number = /[；;。]$/.test(rest) ? Number(/^\d+(?=[.、])/.exec(part)?.[0]) : Number.NaN
      const isNested: boolean =
        written !== null && outline.includes(written) && (number === 1 || number === nestedAt + 1)
      if (written !== null) nestedAt = isNested ? number : Number.NaN
      const style = isNested ? NESTED : written
      if (style !== null) {
        if (outline.includes(style)) outline.length = outline.indexOf(style)
        outline.push(style)
        // A numbered heading ends those of its level. A bare label ends at any heading above it.
        governing = governing.filter(({ depth }) => depth < outline.length)
      }
      const own = isEdition(rest, lines)
        ? { field: 'document' as const, value: rest.slice(3) }
        : (splitLabel(rest) ?? leadIn(rest))
      if (!own && endsList(rest, governing.at(-1), entries.at(-1)))
        governing = governing.filter(({ field }) => !LISTS.includes(field))
      const { field: inherited = null, words: above = '' } = governing.at(-1) ?? {}
      const words = own ? rest.slice(0, rest.length - own.value.length) : above
      if (own || (inherited && SHORT.includes(inherited)))
        governing = governing.filter(({ heading, field }) => heading && !SHORT.includes(field))
      const isWhole =
        own?.field === 'conditions' ? !/[：:]$/.test(own.value) : SHORT.includes(own?.field ?? 'other')
      if (own && (own.value === '' || !isWhole))
        governing.push({
          field: own.field,
          depth: outline.length,
          heading: style !== null,
          words,
          isInCell: cells.length > 1,
        })
      const label = own?.field ?? (inherited && SHORT.includes(inherited) ? inherited : null)
      entries.push({
        text: own?.value ?? rest,
        passage,
        label,
        field: label ?? inherited,
        heading: words,
        line: index,
        depth: outline.length,
        numbered: style !== null,
        row: null,
      })
    }
  })
  return entries
}

/** "FortiOS 7.4 | 7.4.0 through 7.4.2": the first cell only names the product and its branch. */
function withBranchJoined(row: { text: string; label: Field; heading: string }[]): typeof row {
  const [branch, range] = row.filter(({ label }) => label === 'versions')
  if (!branch || !range) return row
  const others = row.filter((cell) => cell !== branch && cell !== range)
  if (/^(not affected|unaffected|不受影响|不涉及)$/i.test(range.text)) return others
  if (!/^([<>≤≥v]|\d|before|prior)/i.test(range.text)) return row
  return row.with(row.indexOf(branch), { ...branch, label: 'product' })
}

/** After a list's first value, a line of Chinese with no version in it starts something else. */
function endsList(text: string, list: { field: Field } | undefined, previous: Entry | undefined): boolean {
  if (!list || !LISTS.includes(list.field) || !previous) return false
  if (/^暂?无$/.test(previous.text)) return true
  const isHeading =
    /^[\p{sc=Han}A-Za-z]{2,14}[：:]?$/u.test(text) &&
    /(方案|建议|措施|分析|复现|检测|评估|情况|状态|信息|测绘|支持|服务|覆盖|排查|防护|说明|步骤|方法|条件|细节|语[句法]|搭建|过程|等级|向量|链接|地址|总结|简介|介绍|原理|声明|脚本|验证|利用|缓解|修补)[：:]?$/.test(
      text,
    )
  const [lead = ''] = text.split(/[：:\d]/)
  return (
    isHeading ||
    (list.field === 'product' && (text.includes('://') || (previous.text !== '' && /^CVE-/.test(text)))) ||
    (list.field !== 'conditions' && /\d\.[\dx]/.test(previous.text) && isOffTopic(text)) ||
    (list.field === 'address' && !/^[!-~]/.test(text)) ||
    (list.field === 'safe' &&
      /排查|风险|问题|当前|在用|(?<!not )\b(vulnerable|affected|impacted|at risk)\b/i.test(lead)) ||
    (list.field === 'safe' &&
      /\d\.\d/.test(previous.text) &&
      !/\d|[：:]$/.test(text) &&
      /\p{sc=Han}{6}/u.test(text))
  )
}

/** A whole sentence that says nothing of versions. */
function isOffTopic(text: string): boolean {
  return /^.{20,}。$/.test(text) && !/\d\.[\dx]|影响|版本|分支|系列|漏洞|^注/.test(text)
}

/** "版本：1.0" at the top is the notice's own edition, where the affected versions have a heading further on. */
function isEdition(text: string, lines: string[]): boolean {
  return (
    /^版本：V?[12]\.\d$/i.test(text) &&
    lines.slice(0, 20).some((line) => /^(TAG|[通公报][告]编号)/.test(line))
  )
}

/** In "影响产品 | 受影响版本 | 8.0" the first cell spans several rows, and the second is the label. */
function withoutGroupLabel(cells: string[]): string[] {
  const [first = '', second = '', ...rest] = cells.filter(Boolean)
  return rest.length === 1 && fieldOf(first) && fieldOf(second) ? [second, ...rest] : cells
}

export function listingOf({ field, heading, text }: Entry): Listing {
  if (field === 'safe') return /[不未]受|not affected|unaffected/i.test(heading) ? 'unaffected' : 'fixed'
  if (field === 'fix' && /^[\w .:/*-]*(>=?|≥) ?v?\d[!-~]*$/i.test(text)) return 'fixed'
  const isRange = field === 'product' && /\d\.[\dx*]|[<≤]|版本/.test(text) && !/是|，|。/.test(text)
  return field === 'versions' || isRange ? 'affected' : null
}

function withLeadInApart(text: string): string[] {
  const sentence = sentencesOf(text).at(-1) ?? ''
  const last = leadIn(sentence) ? sentence : (/(?<=，)[^，]*以下[^，]*[：:]$/.exec(sentence)?.[0] ?? sentence)
  return last.length < text.trim().length && leadIn(last)
    ? [text.slice(0, text.lastIndexOf(last)), last]
    : [text]
}

/** A sentence that introduces a list, as "以下版本不受影响：" does. */
function leadIn(text: string): { field: Field; value: string } | null {
  if (/^.{0,40}修复.{0,12}(?:如下|以下|下列)版本\D{0,8}[：:]$/.test(text) && !/[未不]|影响/.test(text))
    return { field: 'safe', value: '' }
  const introduces =
    /^(?:[^。\d]|(?<=[A-Za-z-])\d|\d(?=[A-Za-z-])){0,120}[：:]$|^[^。\d]{0,20}(以下|下列|如下)版本[^。\d]{0,20}。$/.test(
      text.replace(/CVE-[\d-]+(?= ?(?:漏洞|[）)]|影响\D))/g, ''),
    )
  if (
    /(升级|更新)[至到](?:[^。\d，,]{0,40}[：:]$|(?:以下|如下|下列)\D*$)/.test(text) &&
    !/以下.{0,4}受.{0,4}影响/.test(text)
  )
    return { field: 'safe', value: '' }
  if (!introduces || !/版本|产品|versions?|releases?/i.test(text)) return null
  // "以下版本受影响，请尽快升级：" is still about the affected ones.
  const [lead = ''] = text.split(/[，,]/).filter((clause) => /版本|产品|versions?|releases?/i.test(clause))
  if (/[，,][^，,影]*(?:修复|安全)版本[^，,影]*$/.test(text) && !/升级|更新/.test(text))
    return { field: 'safe', value: '' }
  if (
    /[不未]受.{0,5}影响|修[复补]|已打补丁|发布了.{0,12}的补丁|安全版本|升级|更新|not affected|unaffected|fixed|upgrade|update/i.test(
      lead,
    )
  )
    return { field: 'safe', value: '' }
  return /影响|存在于|易受|affect|vulnerable/i.test(text) && !/检测|防[护御]|检出/.test(text)
    ? { field: 'versions', value: '' }
    : null
}

function cellsOf(line: string, columns = 0): string[] {
  const piped = /^\|(.*)\|$/.exec(line.trim())?.[1]
  const cells = (piped?.split('|') ?? line.split('\t')).map((cell) => cell.replaceAll('**', '').trim())
  if (piped !== undefined && cells.every((cell) => /^[-: ]*$/.test(cell))) return ['', '']
  const filled = cells.filter(Boolean)
  // A tab also indents a line, or follows its number.
  const afterNumber = filled.length === 2 && splitNumbering(`${filled[0]} `).rest === ''
  return afterNumber || (filled.length === 1 && cells.length < 4 && cells.length !== columns)
    ? [filled.join(' ')]
    : cells
}

/** In a row of labels and their values, no two labels are neighbours. */
function isHeading(cells: string[]): boolean {
  const known = cells.filter(Boolean).map((cell) => fieldOf(cell) !== null)
  if (
    known.length === 3 &&
    !known[2] &&
    /^(影响产品|漏洞评估|漏洞编号|利用情报)$/.test(cells[0] ?? '') &&
    !/^(CVE|漏洞名|影响版本)/.test(cells[1] ?? '')
  )
    return false
  const pairs = known.every((label, index) => !(label && index % 2 === 1))
  // Under a column of fixes, the other columns are no fixes, whatever they are called.
  const endsInFixes = fieldOf(cells.at(-1) ?? '') === 'safe'
  return (
    (endsInFixes || (!pairs && known.filter(Boolean).length >= 2)) &&
    !cells.some((cell) => /\d{4}|\d\.\d\.\d/.test(cell))
  )
}

function partsOf(cells: string[]): string[] {
  const parts: string[] = []
  let label = ''
  for (const cell of cells.filter(Boolean)) {
    if (cells.length > 1 && label === '' && fieldOf(cell)) label = `${cell.replace(/[：:；]/g, '')}：`
    else {
      parts.push(...(label + cell).split(NEXT_LABEL))
      label = ''
    }
  }
  return label ? [...parts, label] : parts
}

export function sentencesOf(text: string): string[] {
  return text
    .split(/(?<=[。！？])|(?<=[a-z\d)][.!?])(?<!(?:^|[；;])\d\.) (?=[A-Z])/)
    .map((sentence) => sentence.trim())
    .filter(Boolean)
}
