/** Everything outside XML 1.0's `Char` production, lone surrogates included. */
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu

/** `docx` swaps this for a list number wherever it occurs. An invisible word joiner keeps it text. */
const LIST_MARKER = /\{(?=default-bullet-numbering-)/g

/** A copy in which every string, however deep, can be written to XML. The loss stays visible as U+FFFD. */
export function cleanForXml<Value>(value: Value): Value {
  if (typeof value === 'string')
    return value.replace(FORBIDDEN, '\ufffd').replace(LIST_MARKER, '{\u2060') as Value
  if (Array.isArray(value)) return value.map(cleanForXml) as Value
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cleanForXml(item)])) as Value
}
