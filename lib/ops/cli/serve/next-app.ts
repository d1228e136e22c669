import { existsSync, readFileSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { createRequire } from 'node:module'
import path from 'node:path'
import { AppError } from '@/lib/base/errors'
import { log } from '@/lib/platform/config/log'
import { packageRoot } from '@/lib/platform/config/package-root'

export interface NextApp {
  listener: RequestListener
  close(): Promise<void>
}

export async function loadNextApp(options: {
  hostname: string
  port: number
  dev: boolean
}): Promise<NextApp> {
  const dir = packageRoot()
  process.env.NEXT_TELEMETRY_DISABLED = '1'
  // As Next's standalone server does. Loading next.config.ts would need the sources and a compiler.
  if (!options.dev) process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = builtConfig(dir)
  const { default: next } = await import('next')
  const app = next({ ...options, dir })
  await app.prepare()
  if (!options.dev) await loadApi(dir)
  const handle = app.getRequestHandler()
  return {
    listener: (request, response) => {
      handle(request, response).catch((error: unknown) => {
        log.error('A request failed', { error })
        response.destroy()
      })
    },
    close: () => app.close(),
  }
}

/** Next loads its pages at the start, but a route only when asked, and this one has every operation. */
async function loadApi(dir: string): Promise<void> {
  const file = path.join(dir, '.next/server/app/api/v1/[[...rest]]/route.js')
  const route: { routeModule: { ensureUserland(): Promise<void> } } = await createRequire(file)(file)
  await route.routeModule.ensureUserland()
}

function builtConfig(dir: string): string {
  const file = path.join(dir, '.next/required-server-files.json')
  if (!existsSync(file)) {
    throw new AppError('not-built', `The web app is not built. Run "npm run build" in ${dir}.`)
  }
  const { config }: { config: unknown } = JSON.parse(readFileSync(file, 'utf8'))
  return JSON.stringify(config)
}
