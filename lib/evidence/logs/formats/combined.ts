import { isFilled, type LineReader } from '../record'
import type { TimeReader } from '../times'

// nginx's and Apache's common and combined formats, with whatever a site has put before or after them.

const QUOTED = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"`
const FROM_TIME = new RegExp(
  String.raw` \[([^[\]]{19,35})\] +(?:([^\s"]+) )?${QUOTED} +(\d{3}|-)(?: +(?:\d+|-)(?: +${QUOTED} +${QUOTED})?)?(?!\S)`,
)

export function combinedReader(readTime: TimeReader): LineReader {
  return (line) => {
    const found = FROM_TIME.exec(line)
    if (!found) return null
    const [, time = '', hostAfter, request = '', status, referer, agent] = found
    const { client, host = hostAfter, user } = readStart(line.slice(0, found.index))
    const first = request.indexOf(' ')
    const last = request.length - (request.at(-2) === '/' ? ' HTTP/2' : ' HTTP/1.1').length
    const hasVersion = last > first && request.startsWith(' HTTP/', last)
    return {
      kind: 'request',
      time: readTime(time),
      source: isFilled(client) ? client : null,
      targets: isFilled(host) ? [host] : [],
      text: line,
      web: {
        'c-ip': client,
        'cs-username': user,
        'cs-method': request.slice(0, Math.max(first, 0)),
        'cs-uri': request.slice(first + 1, hasVersion ? last : undefined),
        'cs-version': hasVersion ? request.slice(last + 1) : '',
        'sc-status': status,
        'cs-referer': referer,
        'cs-user-agent': agent,
      },
    }
  }
}

/** `client - user`, after a virtual host or syslog's prefix. The client may be a list of proxies. */
function readStart(start: string): { client: string; host?: string; user: string } {
  // Nearly every line is this plain, and splitting it is slow.
  const space = start.indexOf(' ')
  if (start.length === space + 4 && start.endsWith(' - -'))
    return { client: start.slice(0, space), user: '-' }
  const words = start.split(' ')
  const dash = words.indexOf('-', 1)
  const identity = dash > 0 ? dash : Math.max(1, words.length - 2)
  let at = identity - 1
  while (words[at - 1]?.endsWith(',')) at--
  const client = words[at] ?? ''
  return {
    client: client.endsWith(',') ? client.slice(0, -1) : client,
    host: at === 1 && !words[0]?.endsWith(':') ? words[0] : undefined,
    user: words.length === identity + 2 ? (words[identity + 1] ?? '') : words.slice(identity + 1).join(' '),
  }
}
