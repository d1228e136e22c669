import { createServer, type RequestListener } from 'node:http'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError } from '@/lib/base/errors'
import type { Front } from './front'

const UPLOAD_TIMEOUT_MS = 60 * 60_000
const DRAIN_MS = 3_000

export interface HttpServer {
  /** Until this is called, every request is answered 503. */
  handleWith(listener: RequestListener): void
  close(): Promise<void>
}

interface ListenOptions {
  /** Wraps every listener, the one that says "starting" too. */
  front?: Front
  /** The setting that the port came from, for errors to name. */
  variable?: string
}

const starting: RequestListener = (_request, response) => {
  response.writeHead(503, { 'content-type': 'application/json', 'retry-after': '2', refresh: '2' })
  response.end(
    JSON.stringify({ error: { code: 'starting' satisfies ErrorCode, message: 'Paicha is starting.' } }),
  )
}

/** Takes the port at once, so that a clash is reported before the slow parts of starting. */
export async function listen(
  host: string,
  port: number,
  { front = (listener) => listener, variable = 'PORT' }: ListenOptions = {},
): Promise<HttpServer> {
  let current = starting
  // Node's default would end an upload after five minutes.
  const server = createServer(
    { requestTimeout: UPLOAD_TIMEOUT_MS },
    front((request, response) => current(request, response)),
  )
  // Longer than the minute for which proxies commonly reuse a connection.
  server.keepAliveTimeout = 65_000
  await new Promise<void>((resolve, reject) => {
    server.once('error', (error) => reject(listenError(error, host, port, variable)))
    server.listen(port, host, resolve)
  })
  return {
    handleWith: (listener) => {
      current = listener
    },
    close: () =>
      new Promise((resolve) => {
        // Event streams never end by themselves.
        const cutOff = setTimeout(() => {
          server.closeAllConnections()
          resolve()
        }, DRAIN_MS)
        server.close(() => {
          clearTimeout(cutOff)
          resolve()
        })
      }),
  }
}

function listenError(cause: NodeJS.ErrnoException, host: string, port: number, variable: string): AppError {
  if (cause.code === 'EADDRINUSE') {
    const message = `Port ${port} on ${host} is already in use. Stop the program that has it, or set ${variable} to another.`
    return new AppError('port-in-use', message, { cause })
  }
  const advice =
    cause.code === 'EACCES'
      ? `Set ${variable} to 1024 or above.`
      : 'Set PAICHA_HOST to an address of this machine.'
  const message = `Cannot listen on port ${port} of ${host} (${cause.code}). ${advice}`
  return new AppError('cannot-listen', message, { cause })
}
