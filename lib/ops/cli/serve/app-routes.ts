import { existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { OPENAPI_FILE, routeOfApiPath } from './routes'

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
