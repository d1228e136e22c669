// Apart from the settings' schemas, so that the browser does not load a cron and a template parser for these.

export const DEFAULT_HEADER = {
  key: 'x-api-key',
  standard: 'webhook-signature',
  hmac: 'x-flocks-signature',
} as const

export function headerOf({
  auth,
  headerName,
}: {
  auth: keyof typeof DEFAULT_HEADER
  headerName: string | null
}): string {
  return ((auth !== 'standard' && headerName) || DEFAULT_HEADER[auth]).toLowerCase()
}

/** `$.body.hosts[0].ip` as its parts. */
export function requestPathParts(path: string): string[] {
  if (path === '$') return ['event']
  return path
    .replace(/^\$\./, '')
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.')
}
