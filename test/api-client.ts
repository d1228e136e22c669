import { afterAll, beforeAll, expect } from 'vitest'
import { GET as answer } from '@/app/api/v1/[[...rest]]/route'
import { startWorker } from '@/lib/engine/runs/worker'
import { COMMAND_LINE, ROLES, type Role } from '@/lib/platform/accounts/roles'
import { createTokenFor } from '@/lib/platform/accounts/tokens'
import type { Run } from '@/lib/report/runs/get-run'

// Reaches the API's handler as Next.js would, with no server.

export const ORIGIN = 'http://paicha.test:3000'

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
  const request = new Request(url, {
    method,
    body: json === undefined ? body : JSON.stringify(json),
    headers: { host: url.host, ...(as && { authorization: `Bearer ${tokens.get(as)}` }), ...headers },
  })
  return answer(request)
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
