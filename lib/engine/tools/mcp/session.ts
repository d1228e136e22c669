import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js'
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js'
import { AppError, isAppError } from '@/lib/base/errors'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { explainConnectionError, whyFailed } from '@/lib/platform/outbound/failure'
import { fetchTrusted } from '@/lib/platform/outbound/fetch'
import manifest from '@/package.json'
import { type Connection, masksOf, requestOf, requireStdio } from './connection'

export interface Endpoint {
  name: string
  connection: Connection
  timeoutSeconds: number
}

/** How a server from before Streamable HTTP answers its first request. */
const TRY_SSE = [400, 404, 405]
const GOODBYE_MS = 2_000
const LONGEST_CAUSE = 1_000
const KEPT_STDERR = 64 * 1024

/** Connects, works and hangs up, all within the server's time-out. No error holds a stored value. */
export async function withSession<Result>(
  server: Endpoint,
  signal: AbortSignal | undefined,
  work: (client: Client, options: RequestOptions) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted()
  const session = new Session(server)
  const cancel = (): void => session.stop.abort(signal?.reason)
  const timer = setTimeout(() => session.stop.abort(timedOut(server)), server.timeoutSeconds * 1000)
  signal?.addEventListener('abort', cancel)
  try {
    const working = session.open().then((client) => work(client, session.options))
    return await Promise.race([session.stopped, working])
  } catch (error) {
    signal?.throwIfAborted()
    throw session.explain(error)
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', cancel)
    // Not awaited: a program may take seconds to leave.
    void session.close()
  }
}

class Session {
  readonly stop = new AbortController()
  readonly stopped = new Promise<never>((_, reject) =>
    this.stop.signal.addEventListener('abort', () => reject(this.stop.signal.reason)),
  )
  /** The SDK's own timer is set out of the way of ours. */
  readonly options: RequestOptions = { signal: this.stop.signal, timeout: 2 ** 31 - 1 }
  private transport: Transport | undefined
  private stderr = ''

  constructor(private readonly server: Endpoint) {}

  async open(): Promise<Client> {
    const { connection } = this.server
    if (connection.transport === 'stdio') {
      requireStdio()
      // The SDK passes on only PATH, HOME and the like from this process.
      const transport = new StdioClientTransport({ ...connection, stderr: 'pipe' })
      transport.stderr?.on('data', (chunk: Buffer) => {
        this.stderr = (this.stderr + chunk).slice(-KEPT_STDERR)
      })
      return this.connect(transport)
    }
    const { url, headers } = requestOf(connection)
    const options = { requestInit: { headers }, fetch: this.fetch }
    return this.connect(new StreamableHTTPClientTransport(url, options)).catch((first: unknown) => {
      if (!TRY_SSE.includes(statusOf(first) ?? 0) || this.stop.signal.aborted) throw first
      return this.connect(new SSEClientTransport(url, options)).catch((second: unknown) =>
        Promise.reject(isRefusal(second) ? second : first),
      )
    })
  }

  async close(): Promise<void> {
    const { transport } = this
    if (transport instanceof StreamableHTTPClientTransport) {
      const patience = new Promise((resolve) => setTimeout(resolve, GOODBYE_MS).unref())
      await Promise.race([transport.terminateSession().catch(() => {}), patience])
    }
    await transport?.close().catch(() => {})
  }

  explain(error: unknown): AppError {
    const { name, connection } = this.server
    const { errors: mask } = masksOf(connection)
    if (isAppError(error)) return mask.error(error) as AppError
    if (connection.transport === 'stdio' && (error as NodeJS.ErrnoException | null)?.code === 'ENOENT') {
      return new AppError('mcp-unreachable', {
        en: `The program of the MCP server “${name}” was not found: ${connection.command}`,
        zh: `找不到 MCP 服务“${name}”的程序：${connection.command}`,
      })
    }
    const status = statusOf(error)
    if (isRefusal(error)) {
      return new AppError('mcp-key-refused', {
        en: `The MCP server “${name}” refused the credentials (HTTP ${status}).`,
        zh: `MCP 服务“${name}”拒绝了凭据（HTTP ${status}）。`,
      })
    }
    // An HTTP error's text is left out: servers quote the address in it, key and all.
    const said = status
      ? { en: `HTTP ${status}, and no MCP reply`, zh: `HTTP ${status}，且不是 MCP 应答` }
      : connection.transport === 'http' && error instanceof TypeError
        ? whyFailed(new URL(connection.url), error)
        : explainConnectionError(error)
    // Masked before it is cut, or half a key could be left.
    const cause = (text: string): string =>
      [mask.text(text).slice(0, LONGEST_CAUSE), mask.text(this.stderr).trim().slice(-LONGEST_CAUSE)]
        .filter(Boolean)
        .join('\n')
    const answered = error instanceof McpError && error.code !== ErrorCode.ConnectionClosed
    return new AppError(answered ? 'mcp-tool-failed' : 'mcp-unreachable', {
      en: `The MCP server “${name}” ${answered ? 'answered with an error' : 'gave no answer'}: ${cause(said.en)}`,
      zh: `MCP 服务“${name}”${answered ? '返回了错误' : '没有应答'}：${cause(said.zh)}`,
    })
  }

  private async connect(transport: Transport): Promise<Client> {
    this.transport = transport
    const client = new Client({ name: 'paicha', version: manifest.version })
    await client.connect(transport, this.options)
    return client
  }

  /** Bounds each reply, and fails at once on a broken one, for which the SDK would wait until the time-out. */
  private readonly fetch: FetchLike = async (url, init) => {
    const response = await fetchTrusted(url, init)
    if (!response.body || response.status !== 200) return response
    const reader = response.body.getReader()
    let bytes = 0
    const body = new ReadableStream<Uint8Array>({
      pull: async (controller) => {
        const chunk = await reader.read().catch((error: unknown) => this.fail(error))
        if (chunk.done) return controller.close()
        bytes += chunk.value.length
        if (bytes > LIMITS.stepOutputBytes) this.fail(tooLarge(this.server))
        controller.enqueue(chunk.value)
      },
      cancel: (reason) => reader.cancel(reason),
    })
    return new Response(body, { status: 200, headers: response.headers })
  }

  private fail(error: unknown): never {
    this.stop.abort(error)
    throw error
  }
}

function statusOf(error: unknown): number | null {
  const code = error instanceof McpError ? null : (error as { code?: unknown } | null)?.code
  return typeof code === 'number' && code >= 300 && code < 600 ? code : null
}

function isRefusal(error: unknown): boolean {
  return [401, 403].includes(statusOf(error) ?? 0)
}

function timedOut({ name, timeoutSeconds }: Endpoint): AppError {
  return new AppError('timeout', {
    en: `The MCP server “${name}” took longer than ${timeoutSeconds} s.`,
    zh: `MCP 服务“${name}”超过 ${timeoutSeconds} 秒未应答。`,
  })
}

function tooLarge({ name }: Endpoint): AppError {
  const limit = formatBytes(LIMITS.stepOutputBytes)
  return new AppError('response-too-large', {
    en: `The reply of the MCP server “${name}” is over the limit of ${limit}.`,
    zh: `MCP 服务“${name}”的响应超过 ${limit} 的上限。`,
  })
}
