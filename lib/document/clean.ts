/** Everything outside XML 1.0's `Char` production, lone surrogates included. */
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu

/** A copy in which every string, however deep, can be written to XML. The loss stays visible as U+FFFD. */
export function cleanForXml<Value>(value: Value): Value {
  if (typeof value === 'string') return value.replace(FORBIDDEN, '\ufffd') as Value
  if (Array.isArray(value)) return value.map(cleanForXml) as Value
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cleanForXml(item)])) as Value
}
