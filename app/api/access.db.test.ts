import { createHmac, randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { beforeAll, describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { asRole, asUser } from '@/app/_shared/action'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { ROLES, type Role } from '@/lib/platform/accounts/roles'
import { installationSecret } from '@/lib/platform/config/secret'
import { db } from '@/lib/platform/db/client'
import { ACTION_ACCESS, OPEN_ROUTES } from '@/test/access'
import { formWith, ORIGIN, ok, openTriage, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { workflow } from '@/test/workflows'
import { OPERATIONS } from './_operations'
import { PROBES } from './_operations/server'
import { parsedJson } from './_shared/body'
import { dispatcher } from './_shared/dispatch'
import { operation } from './_shared/operation'
import { GET as health } from './health/route'
import { GET as metrics } from './metrics/route'

// Only the request is stood in for. Sessions, users and roles are real.
const browser = vi.hoisted(() => ({ cookie: '' }))
vi.mock('next/headers', () => ({
  cookies: async () => ({ toString: () => browser.cookie }),
  headers: async () => new Headers({ cookie: browser.cookie }),
}))
vi.mock('next/cache', () => ({ refresh() {} }))

useDatabase()
setUpApi()
const cookies = new Map<Role, string>()
beforeAll(async () => {
  await installBuiltIns()
  for (const role of ROLES) cookies.set(role, await sessionCookie(role))
})

const ROOT = path.join(import.meta.dirname, '../..')
const APP = path.join(ROOT, 'app')
const SOURCES = ['app', 'components', 'lib']
  .flatMap((folder) =>
    readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((file) =>
      path.join(ROOT, folder, file),
    ),
  )
  .filter((file) => /(?<!\.test)\.[jt]sx?$/.test(file))
  .map((file) => ({ file, name: path.relative(APP, file), text: readFileSync(file, 'utf8') }))

const below = (least: Role): Role[] => ROLES.slice(0, ROLES.indexOf(least))
const isRole = (access: unknown): access is Role => ROLES.includes(access as Role)

const calls = [...OPERATIONS, ...Object.values(PROBES)].map(
  (each) => [`${each.method} ${each.path}`, each] as const,
)

describe('routes', () => {
  const filled = (line: string): string => line.replace(/\{\w+\}/g, '1')

  test('each declares who may call it, and only these need no account', () => {
    expect(calls.length).toBeGreaterThan(50)
    const files = SOURCES.map(({ name }) => name).filter((name) => /^[^.].*\/route\.[jt]sx?$/.test(name))
    expect(files.sort(), 'Declare it in app/api/_operations').toEqual([
      'api/health/route.ts',
      'api/metrics/route.ts',
      'api/v1/[[...rest]]/route.ts',
    ])
    const open = calls.filter(([, { access }]) => !isRole(access))
    expect(open.map(([line]) => line).sort()).toEqual(OPEN_ROUTES.toSorted())
  })

  const unknown = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map(
    (method) => [`${method} /api/v1/no/such`, { access: method === 'GET' ? 'viewer' : 'analyst' }] as const,
  )

  test.each([...calls, ...unknown].filter(([line]) => line.includes('/v1/') && !OPEN_ROUTES.includes(line)))(
    '%s refuses a stranger and each lesser role',
    async (line, { access, body: takes }) => {
      for (const authorization of [null, 'Bearer paicha_wrong', 'Bearer', 'Basic YTpi']) {
        const reply = send(filled(line), { as: null, headers: authorization ? { authorization } : {} })
        await refused(reply, 401, 'unauthenticated')
        expect((await reply).headers.get('www-authenticate')).toBe('Bearer')
      }
      for (const as of below(access)) {
        const body = takes?.raw === 'upload' && !takes.json ? formWith('text', 'file.txt') : undefined
        await refused(send(filled(line), { as, json: takes?.json?.example, body }), 403, 'forbidden')
      }
    },
  )

  // The command, the assistant and MCP reach the same use cases without passing the dispatcher.
  test.each(calls.filter(([, { access }]) => below(access).length > 0 && isRole(access)))(
    'the use case of %s refuses the next lesser role itself',
    async (_line, { access, query, body: takes, run }) => {
      const actor = { id: null, name: 'A', email: null, role: below(access).at(-1) }
      const sent = takes?.json ? JSON.stringify(takes.json.example) : formWith('text', 'file.txt')
      const body = takes?.check(await takes.read(new Request(ORIGIN, { method: 'POST', body: sent })))
      const params = { id: '1', name: 'a', unitId: '1' }
      await expect(run({ actor, params, query: query?.parse({}), body })).rejects.toMatchObject({
        code: 'forbidden',
      })
    },
  )

  test('metrics and MCP refuse a stranger and a session', async () => {
    for (const headers of [
      {},
      { authorization: 'Bearer paicha_wrong' },
      { cookie: await sessionCookie(), origin: ORIGIN },
    ]) {
      await refused(metrics(new Request(ORIGIN, { headers })), 401, 'unauthenticated')
      await refused(send('POST /mcp', { as: null, headers }), 401, 'unauthenticated')
    }
  })

  test('the declared role guards a planted use case that checks none, before its body is read', async () => {
    const run = vi.fn(async () => ({}))
    const body = parsedJson({ schema: z.object({ n: z.int() }), example: { n: 1 } })
    const answer = dispatcher([operation('POST /planted', { summary: '', access: 'admin', body, run })])
    const post = (role, body) =>
      new Request(`${ORIGIN}/api/v1/planted`, {
        method: 'POST',
        body,
        headers: { cookie: cookies.get(role), origin: ORIGIN, host: new URL(ORIGIN).host },
      })
    const early = post('editor', '{"n": 1}')
    await refused(answer(early), 403, 'forbidden')
    expect(early.bodyUsed).toBe(false)
    await refused(answer(post('admin', '{}')), 422, 'invalid-input')
    expect(run).not.toHaveBeenCalled()
    expect((await answer(post('admin', '{"n": 1}'))).status).toBe(200)
  })
})

type Action = (...args: unknown[]) => Promise<{ ok: boolean; code?: string }>
const directive = /['"]use server['"]/g
const files = SOURCES.filter(({ text }) => text.match(directive))
const actions = new Map<string, Action>()
for (const { file, name } of files) {
  for (const [key, action] of Object.entries<Action>(await import(file)))
    actions.set(`${name} ${key}`, action)
}
const declared = Object.entries(ACTION_ACCESS).flatMap(([file, byAccess]) =>
  Object.entries(byAccess).flatMap(([access, names]) =>
    names.map((name) => [`${file} ${name}`, access] as const),
  ),
)

describe('server actions', () => {
  /** Those who should be refused and are not. The role is checked before the arguments, so none is given. */
  async function letIn(action: Action, least: Role): Promise<string[]> {
    const wrong: string[] = []
    for (const role of [null, ...below(least)]) {
      browser.cookie = role ? (cookies.get(role) ?? '') : ''
      const { code } = await action()
      if (code !== (role ? 'forbidden' : 'unauthenticated'))
        wrong.push(`${role ?? 'stranger'}: ${code ?? 'ok'}`)
    }
    return wrong
  }

  test('each is declared once, and none is hidden inside a function', () => {
    expect(actions.size).toBeGreaterThan(40)
    expect(declared.map(([name]) => name).sort(), 'Declare it in test/access.ts').toEqual(
      [...actions.keys()].sort(),
    )
    const inline = files.filter(
      ({ text }) => !text.startsWith("'use server'") || text.match(directive)?.length !== 1,
    )
    expect(inline.map(({ name }) => name)).toEqual([])
  })

  test.each(declared.filter(([, access]) => access !== 'anyone'))(
    '%s refuses all below %s',
    async (name, least) => {
      expect(await letIn(actions.get(name) as Action, least as Role), 'Begin it with asRole').toEqual([])
    },
  )

  test('a planted action that lets too many in is seen', async () => {
    const work = async (): Promise<void> => {}
    expect(await letIn(() => asRole('admin', work), 'admin')).toEqual([])
    expect(await letIn(() => asRole('editor', work), 'admin')).toEqual(['editor: ok'])
    expect(await letIn(() => asUser(work), 'analyst')).toEqual(['viewer: ok'])
    expect(await letIn(async () => ({ ok: true }), 'viewer')).toEqual(['stranger: ok'])
  })
})

describe('an action does what its operation does', () => {
  const call = (name: string, ...args: unknown[]) => {
    browser.cookie = cookies.get('admin') ?? ''
    return actions.get(`(app)/${name}`)?.(...args)
  }

  test('it checks its body and its ids', async () => {
    for (const [id, input] of [
      ['vuln-triage', 'text'],
      [{ not: '' }, {}],
    ])
      expect(await call('workflows/actions.ts runAction', id, input)).toMatchObject({ code: 'invalid-input' })
    for (const id of [{ not: '' }, 'a\0', undefined])
      expect(await call('runs/[id]/actions.ts cancelAction', id)).toMatchObject({ code: 'invalid-input' })
  })

  test('it asks for `late` and `unique` as a script can', async () => {
    const { id } = await ok(`POST /runs/${(await openTriage()).id}/close-questions?wait=60`)
    const json = await ok(`GET /runs/${id}/hosts`)
    await refused(send(`PUT /runs/${id}/hosts`, { json }), 409, 'run-ended')
    expect(await call('runs/[id]/actions.ts setHostsAction', id, json.hosts, json.version)).toMatchObject({
      ok: true,
    })

    const model = { provider: 'anthropic', model: 'twin', baseUrl: 'http://127.0.0.1:9', contextWindow: 8192 }
    await ok('POST /models', { as: 'admin', json: model })
    await refused(send('POST /models?unique=true', { as: 'admin', json: model }), 409, 'model-exists')
    expect(await call('settings/models/actions.ts saveModelAction', null, model)).toMatchObject({
      code: 'model-exists',
    })
    await ok('POST /models', { as: 'admin', json: model })
  })
})

test('a viewer may read, and only an editor may add or publish a workflow', async () => {
  const { id } = await openTriage()
  expect(await ok(`GET /runs/${id}`, { as: 'viewer' })).toMatchObject({ id })
  await refused(send('POST /workflows', { as: 'analyst', json: workflow({ a: {} }) }), 403, 'forbidden')
  await refused(send('POST /workflows/vuln-triage/publish', { as: 'analyst' }), 403, 'forbidden')
})

test('health needs no token', async () => {
  expect((await health()).status).toBe(200)
})

test('an unexpected failure goes to the log and not to the caller', async () => {
  const log = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  const failure = new Error('password=hunter2')
  const request = new Request(`${ORIGIN}/api/v1/a`, { headers: { cookie: await sessionCookie() } })
  const run = () => Promise.reject(failure)
  const reply = dispatcher([operation('GET /a', { summary: '', access: 'viewer', run })])(request)
  expect(JSON.stringify(await refused(reply, 500, 'internal'))).not.toContain('hunter2')
  expect(log).toHaveBeenCalledWith(expect.stringContaining(failure.message))
  log.mockRestore()
})

async function sessionCookie(role: Role = 'analyst'): Promise<string> {
  const { id: userId } = await db().user.findUniqueOrThrow({ where: { email: `${role}@example.com` } })
  const token = randomUUID()
  await db().session.create({
    data: { id: randomUUID(), userId, token, expiresAt: new Date(Date.now() + 7 * 86_400_000) },
  })
  const signature = createHmac('sha256', installationSecret()).update(token).digest('base64')
  return `paicha.session_token=${encodeURIComponent(`${token}.${signature}`)}`
}

describe('a session cookie', () => {
  test('reads, and changes from the site’s own pages', async () => {
    const [{ id }, cookie] = [await openTriage(), await sessionCookie()]
    expect(await ok(`GET /runs/${id}`, { as: null, headers: { cookie } })).toMatchObject({ id })
    const run = await ok(`POST /runs/${id}/cancel`, { as: null, headers: { cookie, origin: ORIGIN } })
    expect(run.status).toBe('cancelled')
  })

  test('changes nothing from another origin, or from none', async () => {
    const [{ id }, cookie] = [await openTriage(), await sessionCookie()]
    for (const origin of ['http://other.test', 'http://paicha.test:8080', 'null', null]) {
      const headers = { cookie, ...(origin && { origin }) }
      await refused(send(`POST /runs/${id}/cancel`, { as: null, headers }), 403, 'cross-origin')
    }
    expect((await ok(`GET /runs/${id}`)).status).toBe('waiting')
  })

  test('does not rescue a wrong token', async () => {
    const headers = { cookie: await sessionCookie(), authorization: 'Bearer paicha_wrong' }
    await refused(send('GET /workflows/vuln-triage', { as: null, headers }), 401, 'unauthenticated')
  })
})
