import { existsSync, readdirSync, readFileSync } from 'node:fs'
import type { IncomingMessage } from 'node:http'
import path from 'node:path'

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

/** The app's pages and routes. Next.js knows the whole API as one route, so the OpenAPI document names those. */
export function appRoutes(root: string, dev: boolean): string[] {
  const { paths } = JSON.parse(readFileSync(path.join(root, OPENAPI_FILE), 'utf8'))
  return [...nextRoutes(root, dev), ...Object.keys(paths).map(routeOfApiPath)]
}

/** From the build, or from the sources where they are served. */
function nextRoutes(root: string, dev: boolean): string[] {
  if (dev) {
    return readdirSync(path.join(root, 'app'), { recursive: true, encoding: 'utf8' })
      .filter((file) => /^([^_/][^/]*\/)*(page\.tsx|route\.ts)$/.test(file))
      .map((file) => path.dirname(`/${file.replace(/\(\w+\)\//g, '')}`))
  }
  const manifest = path.join(root, '.next/app-path-routes-manifest.json')
  // Loading the app reports a missing build.
  return existsSync(manifest) ? Object.values<string>(JSON.parse(readFileSync(manifest, 'utf8'))) : []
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
