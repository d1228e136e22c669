import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { rule } from '@/lib/base/parse-with'
import { firstHop } from '@/lib/platform/outbound/request'
import { Mask } from '@/lib/platform/secrets/mask'

const text = z
  .string()
  .max(8192)
  .regex(/^[^\0]*$/, rule({ en: 'must not hold a NUL character', zh: '不能包含 NUL 字符' }))

export const connectionSchema = z.discriminatedUnion('transport', [
  z.strictObject({ transport: z.literal('http'), url: text, headers: z.record(z.string(), text).optional() }),
  z.strictObject({
    transport: z.literal('stdio'),
    command: text.trim().min(1),
    args: z.array(text).optional(),
    env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), text).optional(),
  }),
])
export type Connection = z.output<typeof connectionSchema>

const SHORTEST_SECRET = 6
const CREDENTIAL = /key|token|secret|pass|pwd|auth|cookie|credential|session|sign|dsn|(\b|_)pat\b/i
/** What a key looks like under any name: a long random run or a UUID, outside an address or a path. */
const RANDOM = /^(?!\/|\w+:\/\/).*((?=[a-z]{0,19}\d)[a-z\d]{20}|[\da-f]{8}(-[\da-f]{4}){4})/i

export function allowsStdio(): boolean {
  return /^(1|true)$/i.test(process.env.PAICHA_MCP_STDIO ?? '')
}

export function requireStdio(): void {
  if (allowsStdio()) return
  throw new AppError('mcp-stdio-off', {
    en: 'A stdio server is a program that runs on this machine. To allow that, start Paicha with PAICHA_MCP_STDIO=1.',
    zh: 'stdio 服务是在本机运行的程序。如需允许，请以 PAICHA_MCP_STDIO=1 启动本系统。',
  })
}

/** The address without its user and password, which become a header. */
export function requestOf(given: { url: string; headers?: Record<string, string> }): {
  url: URL
  headers: Record<string, string>
} {
  const { url, headers } = firstHop({ method: 'POST', url: given.url, headers: given.headers })
  // The transport and `fetch` set these themselves.
  for (const name of ['accept', 'accept-encoding', 'content-type']) headers.delete(name)
  // Headers are written one byte to a character, so this sends them as UTF-8.
  const encoded = [...headers].map(([name, value]) => [name, Buffer.from(value).toString('latin1')])
  return { url, headers: Object.fromEntries(encoded) }
}

/** Checks a connection, and gives the part of it that may be shown and logged. */
export function targetOf(connection: Connection): string {
  if (connection.transport === 'http') return requestOf(connection).url.origin
  requireStdio()
  if (!/\s-|^[^/]*\s/.test(connection.command)) return connection.command
  throw new AppError('invalid-input', {
    en: 'The command must be the program alone. No shell reads it, so list its arguments separately.',
    zh: '命令只能是程序本身。命令不经过 shell，请单独填写各个参数。',
  })
}

/** Errors hide every stored value. Results hide only credentials, since a host or a folder may be their subject. */
export function masksOf(connection: Connection): { errors: Mask; results: Mask } {
  const all = storedValues(connection).filter(({ value }) => value.length >= SHORTEST_SECRET)
  return {
    errors: new Mask(all),
    results: new Mask(
      all.filter(
        ({ name, value }) => CREDENTIAL.test(name) || RANDOM.test(value) || URL.parse(value)?.password,
      ),
    ),
  }
}

function storedValues(connection: Connection): { name: string; value: string }[] {
  const named = (entries: Iterable<[string, string]>): { name: string; value: string }[] =>
    [...entries].flatMap(([name, value]) =>
      [...new Set([value, value.replace(/^(bearer|basic|token) +/i, '')])].map((each) => ({
        name,
        value: each,
      })),
    )
  if (connection.transport === 'stdio') {
    const { args = [], env = {} } = connection
    const options = args.flatMap((arg, index): [string, string][] => {
      const [, name, value] = /^(-[\w-]+)=(.*)$/s.exec(arg) ?? []
      if (name && value) return [[name, value]]
      const flag = args[index - 1]
      return flag?.startsWith('-') && CREDENTIAL.test(flag) ? [[flag, arg]] : []
    })
    return named([...Object.entries(env), ...options])
  }
  const url = new URL(connection.url)
  // A key in the path has no name to go by, but is longer than a word and holds a digit.
  const inPath = url.pathname.split('/').filter((part) => part.length >= 8 && /\d/.test(part))
  return named([
    ...url.searchParams,
    ...Object.entries(connection.headers ?? {}),
    ...inPath.map((part): [string, string] => ['key in the URL', part]),
    ['password', url.password],
    ['URL', connection.url],
  ])
}
