/** One line of a log, or one row of an export, whatever its format. */
export interface LogRecord {
  /** An `event` is what a sensor saw and did not object to, such as a flow or a DNS query. */
  kind: 'request' | 'alert' | 'event'
  /** In milliseconds. `null` makes it an unread line, which is searched all the same. */
  time: number | null
  source: string | null
  /** The addresses and names that it went to, the surest first. */
  targets: string[]
  /** All that it says. It holds each of `web`'s values as it stands, which lets one test rule most records out. */
  text: string
  /** The fields of an HTTP request, by Sigma's names. One that the log lacks is left out. */
  web: WebFields | null
  /** The server logs paths without their queries. */
  lacksQuery?: boolean
  /** What to show of one that is no web request, in place of `text`. */
  brief?: string
  /** What the device called the attack. */
  alert?: string
  /** What the device says of its result, if it says. */
  succeeded?: boolean
  /** A sensor writes several records of one connection, which are one attempt. */
  flow?: string
}

/** `cs-uri` is the path with its query. */
export type WebFields = Record<string, string | undefined>

/** Reads the lines of one file in order. `null` for a line of another format, `'note'` for one that is no record. */
export type LineReader = (line: string) => LogRecord | 'note' | null

export function unreadLine(text: string): LogRecord {
  return { kind: 'request', time: null, source: null, targets: [], text, web: null }
}

/** Logs write a dash for nothing. */
export function isFilled(value: string | null | undefined): value is string {
  return Boolean(value) && value !== '-'
}
