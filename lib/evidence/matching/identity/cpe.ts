export interface Cpe {
  vendor: string | null
  product: string
  /** With its update, as `2.0 beta9`. `*` is any version and `-` is none. */
  version: string
}

/** Reads a CPE 2.3 string or a 2.2 URI. */
export function readCpe(text: string): Cpe | null {
  const [, isFormatted, body] = /^cpe:(?:(2\.3:)|\/)(.*)$/is.exec(text.trim()) ?? []
  if (body === undefined) return null
  const fields = body.split(/(?<!\\):/).map(isFormatted ? unescaped : decoded)
  const [, vendor, product, version, update] = fields
  if (!isGiven(product)) return null

  return {
    vendor: isGiven(vendor) ? spaced(vendor) : null,
    product: spaced(product),
    version: isGiven(version) && isGiven(update) ? withUpdate(version, update) : version || '*',
  }
}

function withUpdate(version: string, update: string): string {
  return `${version}${/^[pr]\d/i.test(update) ? '' : '-'}${update}`
}

function isGiven(field: string | undefined): field is string {
  return field !== undefined && !['', '*', '-'].includes(field)
}

function spaced(field: string): string {
  return field.replaceAll('_', ' ')
}

function unescaped(field: string): string {
  return field.includes('\\') ? field.replace(/\\(.)/g, '$1') : field
}

function decoded(field: string): string {
  return field.replace(/%([2-7][\da-f])/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  )
}
