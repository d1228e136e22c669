import type { IncomingMessage } from 'node:http'

export const ASSETS = '/_next/*'

/** Gives the pattern that serves a path, such as `/runs/[id]`, and so nothing that a client chose. */
export type RouteOf = (path: string) => string

export function pathOf({ url = '' }: IncomingMessage): string {
  return url.split('?', 1)[0] ?? ''
}

/** Written by `npm run docs`, and served as it is. */
export const OPENAPI_FILE = 'docs/reference/openapi.json'

/** `/api/v1/runs/[id]` for `/api/v1/runs/{id}`. */
export function routeOfApiPath(path: string): string {
  return path.replace(/\{(\w+)\}/g, '[$1]')
}

export function routeMatcher(routes: string[]): RouteOf {
  const fixed = new Set(routes.filter((route) => !route.includes('[')))
  const patterns = routes
    .filter((route) => !fixed.has(route))
    .sort((a, b) => (precedence(a) < precedence(b) ? -1 : 1))
    .map((route) => ({ route, pattern: patternOf(route) }))
  return (path) => {
    if (fixed.has(path)) return path
    if (path.startsWith('/_next/')) return ASSETS
    return patterns.find(({ pattern }) => pattern.test(path))?.route ?? 'other'
  }
}

/** As in Next.js: a fixed part comes before a parameter, and that before a catch-all. */
function precedence(route: string): string {
  return route.replace(/\[+\.{3}/, '~~').replaceAll('[', '~')
}

function patternOf(route: string): RegExp {
  const source = route
    .replace(/\/\[\[\.{3}\w+\]\]/, '(/.*)?')
    .replace(/\[\.{3}\w+\]/, '.+')
    .replace(/\[\w+\]/g, '[^/]+')
  return new RegExp(`^${source}$`)
}
