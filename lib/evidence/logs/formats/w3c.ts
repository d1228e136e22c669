import { fieldName } from '@/lib/evidence/sigma/rule'
import { isFilled, type LineReader, unreadLine, type WebFields } from '../record'
import { createTimeReader } from '../times'

// IIS. A `#Fields:` line names the columns, and comes again whenever they change.

const DIRECTIVE = /^#(Software|Version|Date|Start-Date|End-Date|Remark|Fields): *(.*)/i

export function w3cReader(): LineReader {
  // The format fixes the zone, wherever the server stands.
  const readTime = createTimeReader('UTC')
  let names: string[] = []
  let day = ''
  return (line) => {
    const [, directive = '', value = ''] = (line[0] === '#' && DIRECTIVE.exec(line)) || []
    if (/^fields$/i.test(directive)) names = value.trim().split(/\s+/).map(fieldName)
    if (/^date$/i.test(directive)) day = value.slice(0, 10)
    if (directive) return 'note'
    // Without the path, a clean log would say nothing of what was requested.
    if (!names.includes('cs-uri-stem') && !names.includes('cs-uri')) return null
    const values = line.trimEnd().split(line.includes('\t') ? '\t' : ' ')
    if (values.length !== names.length) return null
    const web: WebFields = {}
    for (const [at, name] of names.entries()) web[name] = values[at]
    const { 'cs-uri-stem': path, 'cs-uri-query': query, 'c-ip': client } = web
    const lacksQuery = query === undefined && web['cs-uri'] === undefined
    web['cs-uri'] ??= isFilled(query) ? `${path}?${query}` : path
    const time = readTime(`${web.date ?? day} ${web.time ?? ''}`.trim())
    const text = isFilled(query) ? `${line} ${web['cs-uri']}` : line
    if (time === null) return unreadLine(text)
    const targets = [web['s-ip'], web['s-computername'], web['cs-host']].filter(isFilled)
    return { kind: 'request', time, source: isFilled(client) ? client : null, targets, text, web, lacksQuery }
  }
}
