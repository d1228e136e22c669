export type SearchParams = Promise<Record<string, string | string[] | undefined>>

export function textParam(value: string | string[] | undefined): string {
  // Postgres refuses U+0000, even in a query.
  return ((Array.isArray(value) ? value[0] : value) ?? '').replaceAll('\0', '\uFFFD')
}

export function pageParam(value: string | string[] | undefined): number {
  return /^[1-9]\d{0,6}$/.test(textParam(value)) ? Number(textParam(value)) : 1
}

/** Where to go after signing in: a path on this site, never another site. */
export function localPath(value: string | string[] | undefined): string {
  const base = 'http://paicha.invalid'
  const url = URL.parse(textParam(value), base)
  return url?.origin === base && !url.pathname.startsWith('//') ? url.pathname + url.search : '/'
}
