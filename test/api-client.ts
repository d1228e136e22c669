import { readdirSync } from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, expect } from 'vitest'
import { startWorker } from '@/lib/engine/runs/worker'
import { COMMAND_LINE, ROLES, type Role } from '@/lib/platform/accounts/roles'
import { createTokenFor } from '@/lib/platform/accounts/tokens'
import type { Run } from '@/lib/report/runs/get-run'

// Reaches the route handlers as Next.js would, with no server.

export const ORIGIN = 'http://paicha.test:3000'
const ROOT = path.join(import.meta.dirname, '../app/api/v1')
const CATCH_ALL = '/[[...rest]]'

/** Every route under /api/v1, as `/runs/[id]/cancel`. */
export const ROUTES = readdirSync(ROOT, { recursive: true, encoding: 'utf8' })
  .filter((file) => /^route\.[jt]sx?$/.test(path.basename(file)))
  .map((file) => `/${path.dirname(file)}`)

type Handler = (request: Request, context: { params: Promise<object> }) => Promise<Response>

export async function handlersOf(route: string): Promise<Record<string, Handler>> {
  const exported: Record<string, Handler> = await import(path.join(ROOT, route, 'route'))
  return Object.fromEntries(Object.entries(exported).filter(([name]) => /^[A-Z]+$/.test(name)))
}

const tokens = new Map<Role, string>()

/** Gives the test file a user in each role and a running worker. The database must be set up first. */
export function setUpApi(): void {
  let worker: { stop(): Promise<void> } | undefined
  beforeAll(async () => {
    for (const role of ROLES) {
      tokens.set(role, (await createTokenFor(COMMAND_LINE, { email: `${role}@example.com`, role })).token)
    }
    worker = await startWorker()
  })
  afterAll(() => worker?.stop())
}

interface Options {
  /** `null` sends no token. */
  as?: Role | null
  json?: unknown
  body?: BodyInit
  headers?: Record<string, string>
}

/** `send('POST /runs?wait=60', { json })`, as an editor unless told. */
export async function send(
  line: string,
  { as = 'editor', json, body, headers }: Options = {},
): Promise<Response> {
  const [method = '', address] = line.replace('/api/v1', '').split(' ')
  const url = new URL(`${ORIGIN}/api/v1${address}`)
  const { route, params } = match(url.pathname.slice('/api/v1'.length))
  const handler = (await handlersOf(route))[method]
  if (!handler) throw new Error(`${route} has no ${method}.`)
  const request = new Request(url, {
    method,
    body: json === undefined ? body : JSON.stringify(json),
    headers: { host: url.host, ...(as && { authorization: `Bearer ${tokens.get(as)}` }), ...headers },
  })
  return handler(request, { params: Promise.resolve(params) })
}

function match(pathname: string): { route: string; params: object } {
  // As in Next.js, a fixed address comes before one with a parameter.
  if (ROUTES.includes(pathname)) return { route: pathname, params: {} }
  for (const route of ROUTES.filter((each) => each !== CATCH_ALL)) {
    const found = new RegExp(`^${route.replace(/\[(\w+)\]/g, '(?<$1>[^/]+)')}$`).exec(pathname)
    if (!found) continue
    const entries = Object.entries(found.groups ?? {}).map(([name, part]) => [name, decodeURIComponent(part)])
    return { route, params: Object.fromEntries(entries) }
  }
  return { route: CATCH_ALL, params: {} }
}

/** The body of a reply that must be a 200. */
export async function ok<Body = Run>(line: string, options?: Options): Promise<Body> {
  const response = await send(line, options)
  const text = await response.text()
  expect(response.status, text).toBe(200)
  return JSON.parse(text)
}

/** The body of a reply that must be this error, in the shape that every error has. */
export async function refused(
  reply: Promise<Response>,
  status: number,
  code: string,
): Promise<{ error: { message: string } } & Record<string, unknown>> {
  const response = await reply
  const body = await response.json()
  expect({ status: response.status, body }).toMatchObject({
    status,
    body: { error: { code, message: expect.stringMatching(/\S/) } },
  })
  return body
}

/** A triage that is waiting at its first question. */
export function openTriage(input: object = {}): Promise<Run> {
  const json = { workflowId: 'vuln-triage', input: { text: 'CVE-2026-40887', ...input } }
  return ok('POST /runs?wait=60', { as: 'analyst', json })
}

export function answerRoute({ questions }: Run, nodeId: string): string {
  return `POST /questions/${questions.find((question) => question.nodeId === nodeId)?.id}/answer?wait=60`
}

export function formWith(content: BlobPart, name: string, field = 'file'): FormData {
  const form = new FormData()
  form.append(field, new Blob([content]), name)
  return form
}
