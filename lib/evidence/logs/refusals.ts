import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { sentences } from '@/lib/base/text'

export const EXPECTED: Phrase = {
  en: 'Give an access log of nginx, Apache or IIS, Suricata’s eve.json, or an export of alerts as CSV or xlsx.',
  zh: '请提供 nginx、Apache 或 IIS 的访问日志、Suricata 的 eve.json，或 CSV、xlsx 格式的告警导出文件。',
}

export const NO_COLUMNS: Phrase = {
  en: 'This table has no header that names a time (“Time”) and an alert (“Rule name”) or a “URL”.',
  zh: '该表格没有可识别的表头：须有时间列（如“告警时间”），以及告警列（如“规则名称”）或“URL”列。',
}

export const NO_RECORDS: Phrase = { en: 'The file holds no records.', zh: '文件中没有任何记录。' }

const MARKS: [RegExp, Phrase][] = [
  [
    /^(Rar!|7z\xbc\xaf|BZh\d|\xfd7zXZ|\(\xb5\/\xfd)/,
    {
      en: 'This archive is neither zip nor gzip; unpack it first.',
      zh: '该压缩包不是 zip 或 gzip 格式，请先解压。',
    },
  ],
  [
    /^(\xd4\xc3\xb2\xa1|\xa1\xb2\xc3\xd4|M<\xb2\xa1|\n\r\r\n.{4}M<\+)/s,
    { en: 'This is a packet capture.', zh: '这是抓包文件。' },
  ],
  [/^ElfFile/, { en: 'This is a Windows event log.', zh: '这是 Windows 事件日志。' }],
  [/^(\x89PNG|\xff\xd8\xff|GIF8)/, { en: 'This is a picture.', zh: '这是图片。' }],
  [/^%PDF-/, { en: 'This is a PDF.', zh: '这是 PDF 文件。' }],
]

const FIRST_LINES: [RegExp, Phrase][] = [
  [
    /^(\d{4}\/\d\d\/\d\d [\d:]{8} \[[a-z]+\]|\[[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d )/,
    {
      en: 'This is a web server’s error log, which holds only some requests.',
      zh: '这是 Web 服务器的错误日志，其中只有部分请求。',
    },
  ],
  [
    /^[^[]{20,30}\[\*\*\] \[\d/,
    { en: 'This is Suricata’s or Snort’s fast.log.', zh: '这是 Suricata 或 Snort 的 fast.log。' },
  ],
  [
    /^\s*(\[\s*(\{|$)|\{\s*$)/,
    { en: 'This JSON does not have one record a line.', zh: '该 JSON 文件不是每行一条记录。' },
  ],
  [
    /^\s*\{/,
    {
      en: 'Its JSON records do not name a time and a request or an alert.',
      zh: '其中的 JSON 记录缺少时间，或缺少请求、告警字段。',
    },
  ],
  [
    /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d .*\b(GET|POST|HEAD) /,
    {
      en: 'This looks like an IIS log, but no “#Fields:” line names these columns with cs-uri-stem among them.',
      zh: '该文件像是 IIS 日志，但缺少与各列对应且包含 cs-uri-stem 的“#Fields:”行。',
    },
  ],
  [/[^\P{Cc}\t]/u, { en: 'This is not text.', zh: '这不是文本文件。' }],
]

export function notALog(cause: Phrase): AppError {
  return new AppError('not-a-log', sentences(cause, EXPECTED))
}

/** What a file is by its first bytes, if they show that it is no log. */
export function findOtherKind(head: Buffer): Phrase | undefined {
  return MARKS.find(([mark]) => mark.test(head.toString('latin1', 0, 16)))?.[1]
}

/** Why no line of a file could be read, going by the first. */
export function explainUnread(line: string): Phrase {
  const known = FIRST_LINES.find(([mark]) => mark.test(line.slice(0, 2_000)))?.[1]
  const shown = line.length > 120 ? `${line.slice(0, 120)}…` : line
  return (
    known ?? {
      en: `No line has a known format with a time that can be read, and no header names a time and an alert or a URL. The first is “${shown}”.`,
      zh: `没有一行属于已知格式且时间可读，也没有包含时间及告警或 URL 的表头。第一行为“${shown}”。`,
    }
  )
}
