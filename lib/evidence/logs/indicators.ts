import { isIp } from '@/lib/base/tables/cells'
import { readAddress } from '@/lib/evidence/matching/addresses'

// A notice gives its indicators as prose. These are the parts of it that a log could show.

export interface Indicator {
  /** A `path` may have placeholders, and a `file` is one on the host, which no request need name. */
  kind: 'address' | 'path' | 'text' | 'hash' | 'file'
  text: string
}

/** Up to a space, a quotation mark or Chinese text. */
const REST = '[!#-&(-_a-~]*'
const QUOTED = /“([^“”]{4,200})”|「([^「」]{4,200})」|"([^"]{4,200})"|`([^`]{4,200})`/g
const URLS = new RegExp(
  String.raw`\b(?:h[tx]{2}ps?|ldaps?|rmi|dns|ftp)://([^/?#\s,;)"'\x80-\uffff]+)((?:[/?]${REST})?)`,
  'gi',
)
const PAYLOADS = new RegExp(String.raw`[$%#]\{${REST}`, 'g')
const PATHS = new RegExp(
  String.raw`(?<![\w/.:>\]-])(?:\.\.|[\w-]+(?=/[\w/-]+\.(?:jspx?|php|as[hmp]x|do|action)\b))?/${REST}`,
  'g',
)
const SCRIPTS = /(?<![\w./\\-])[\w.-]+\.(?:jspx?|php|as[hmp]x|asp|cgi|do|action)\b/gi
const HASHES = /\b(?:[\da-f]{64}|[\da-f]{40}|[\da-f]{32})\b/gi
const ADDRESSES =
  /(?<![\w.:-])(?:(?:[a-z\d-]+\.)+[a-z\d]+|[\da-f]{1,4}(?::[\da-f]{0,4}){2,7})(?![\w-]|\.\w)/gi

const REFERENCE =
  /参考|详见|参见|(?:工具|脚本|补丁)\S{0,6}(?:地址|链接)|官方|\b(?:see|references?|advisory)\b/i
const VERSION =
  /(?:版本号?[为是]?|version|[<>≤≥=~至])[\s:：]*$|^\s*(?:版本|及?[以之][上下前后]|(?:and|or) (?:earlier|later))/i
const ON_HOST = /^\/(?:var|usr|opt|tmp|root|proc|dev|etc(?!\/(?:passwd|shadow)))(?:\/|$)|\.log$/
/** Any site serves these all day. */
const EVERYDAY = /^\/*(?:(?:index|default|login|home|main)(?:\.\w+)?|api|admin|static|get|post|https?)?\/?$/i
const STAND_IN = /^(?:127\.|0\.0\.0\.0$|.{0,3}$|(?:www\.)?(?:example|target|xxx+|x)\.)/i
const TOP_LEVEL =
  /^(?:[a-z\d-]+\.)+(?:com|net|org|info|biz|xyz|top|cn|ru|io|cc|me|fun|site|online|pro|live|example)$/i

/** What one line of a notice's indicators holds, in the form that a log would have it. */
export function findIndicators(line: string): Indicator[] {
  const found: Indicator[] = []
  const isDefanged = /\[[.:]\]|hxxp/i.test(line)
  const plain = line
    .replace(/[０-９Ａ-Ｚａ-ｚ．／＿－＝＆％]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\p{Cf}/gu, '')
    .replace(/[[(]([.:])[\])]/g, '$1')
    .replace(/^\s*(?:[-*•]|\d{1,2}[.、)])\s+/, '')
    .trim()
  let rest = plain
  /** Each part of the line is read once, by the first expression that fits it. */
  function take(pattern: RegExp, read: (match: RegExpExecArray) => Indicator[] | null): void {
    for (const match of [...rest.matchAll(pattern)]) {
      const some = read(match)
      if (!some) continue
      found.push(...some)
      rest =
        rest.slice(0, match.index) + ' '.repeat(match[0].length) + rest.slice(match.index + match[0].length)
    }
  }

  take(QUOTED, (match) => {
    const text = match.slice(1).join('').trim()
    const isWord = /^[ -~]{4,}$/.test(text) && !EVERYDAY.test(text) && !/^[\d\s.]+$/.test(text)
    const inner = findIndicators(text).filter((each) => each.text !== text || each.kind !== 'text')
    return inner.length > 0 ? inner : isWord ? [{ kind: 'text', text }] : []
  })
  take(PAYLOADS, ({ 0: text, index }) => {
    // What follows the scheme is the attacker's own server, and differs each time.
    const start = trimEnd(text).replace(/(?<=:\/\/).*|\.{3}.*/, '')
    return /[/?=][!-~]*$/.test(rest.slice(0, index))
      ? null
      : start.length > 4
        ? [{ kind: 'text', text: start }]
        : []
  })
  take(URLS, ([, authority = '', path = '']) => {
    if (REFERENCE.test(plain) && !isDefanged) return []
    const host = trimEnd(authority).replace(/:\w+$/, '')
    return [...(isIp(host) || /\.[a-z]{2,}$/i.test(host) ? address(host) : []), ...readPath(path)]
  })
  take(PATHS, ([path]) => readPath(path))
  take(SCRIPTS, ([text]) => (EVERYDAY.test(text) ? [] : [{ kind: 'text', text }]))
  take(HASHES, ([text]) => [{ kind: 'hash', text }])
  take(ADDRESSES, ({ 0: text, index }) => {
    if (!isIp(text)) return isDefanged || TOP_LEVEL.test(text) || readAddress(text) ? address(text) : null
    const around = [rest.slice(0, index), rest.slice(index + text.length)]
    return around.some((side) => VERSION.test(side)) ? [] : address(text)
  })
  const isOneToken =
    rest === plain && /^[!-~]{5,}$/.test(plain) && !/^(?:[a-z]+s?\d{0,3}|[\d.]+|.*:)$/i.test(plain)
  return isOneToken ? [{ kind: 'text', text: plain }] : found
}

function address(text: string): Indicator[] {
  return STAND_IN.test(text) ? [] : [{ kind: 'address', text: text.toLowerCase() }]
}

function readPath(written: string): Indicator[] {
  const text = trimEnd(written)
  if (ON_HOST.test(text)) return [{ kind: 'file', text }]
  const fixed = splitPlaceholders(text).join('')
  return fixed.length < 4 || EVERYDAY.test(fixed) || /^[\d/.]+$/.test(fixed.replaceAll('..', 'x'))
    ? []
    : [{ kind: 'path', text }]
}

/** The fixed stretches of a path such as `/api/{id}/upload/*.jsp`. */
export function splitPlaceholders(path: string): string[] {
  return path
    .split(/(?<![$%#])\{\{?[\w-]+\}\}?|<[\w-]+>|\*+|(?<![a-z])x{3,}(?![a-z])|\.{3}$/i)
    .filter(Boolean)
}

/** Without the sentence's own punctuation. */
function trimEnd(text: string): string {
  const bare = text.replace(/(?<!\.\.)[.,;]$|[,!]$/, '')
  return /^[^(]*\)$|^[^[]*\]$/.test(bare) ? trimEnd(bare.slice(0, -1)) : bare
}
