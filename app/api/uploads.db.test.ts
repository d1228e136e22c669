import { existsSync } from 'node:fs'
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { listAttachments } from '@/lib/engine/questions/attachments'
import { closePool } from '@/lib/platform/pool/pool'
import { answerRoute, formWith, ORIGIN, ok, openTriage, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { cveJson, kevJson } from '@/test/intel-records'
import { withUpload } from './_shared/body'

useDatabase()
setUpApi()
beforeAll(() => installBuiltIns())

const VECTOR = 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'
const SCORED = { metrics: [{ cvssV3_1: { version: '3.1', baseScore: 9.8, vectorString: VECTOR } }] }

const importing = (value) => ({ as: 'analyst', body: formWith(JSON.stringify(value), '情报.json') })

describe('intelligence', () => {
  test('what is imported can be looked up, and KEV is unknown until there is a catalog', async () => {
    const records = [
      cveJson('CVE-2099-0001', SCORED),
      cveJson('CVE-2099-0002'),
      cveJson('CVE-2099-0003', {}, { state: 'REJECTED' }),
    ]
    expect(await ok('POST /intel/import', importing(records))).toMatchObject({ records: 3, problems: [] })
    expect(await ok('GET /vulnerabilities/cve-2099-0001')).toMatchObject({
      id: 'CVE-2099-0001',
      state: 'PUBLISHED',
      cvss: { score: 9.8, vector: VECTOR },
      kev: null,
      sources: [{ status: 'found' }, { status: 'unavailable' }],
    })
    await ok('POST /intel/import', importing(kevJson(['CVE-2099-0001'])))
    expect(await ok('GET /vulnerabilities/CVE-2099-0001')).toMatchObject({ kev: true })
    expect(await ok('GET /vulnerabilities/CVE-2099-0002')).toMatchObject({ cvss: null, kev: false })
    expect(await ok('GET /vulnerabilities/CVE-2099-0003')).toMatchObject({ state: 'REJECTED' })
  })

  test('an id with no record is not called non-existent, and a malformed one is named', async () => {
    await refused(send('GET /vulnerabilities/CVE-2099-9999'), 404, 'sources-unavailable')
    const { error } = await refused(send('GET /vulnerabilities/CVE-2099-1'), 422, 'malformed-id')
    expect(error.message).toContain('CVE-2099-1')
  })

  test('a broken file is named, and what is stored stays', async () => {
    await ok('POST /intel/import', importing([cveJson('CVE-2099-0001', SCORED)]))
    await ok('POST /intel/import', importing(kevJson(['CVE-2099-0001'])))
    const before = await ok('GET /vulnerabilities/CVE-2099-0001')
    const newer = [
      cveJson('CVE-2099-0001', {}, { dateUpdated: '2025-01-01T00:00:00Z' }),
      kevJson(['CVE-2099-0002'], '2025-01-01T00:00:00Z'),
    ]
    for (const text of [...newer.map((each) => JSON.stringify(each).slice(0, -9)), '', 'PK\x03\x04cut']) {
      const reply = send('POST /intel/import', { body: formWith(text, '断.json') })
      expect((await refused(reply, 422, 'import-failed')).error.message).toContain('断.json')
    }
    expect(await ok('GET /vulnerabilities/CVE-2099-0001')).toEqual(before)
  })
})

describe('an upload', () => {
  const twice = formWith('a', 'a.json')
  twice.append('file', new Blob(['b']), 'b.json')
  const cutOff = (field) => ({
    body: `--x\r\nContent-Disposition: form-data; name="${field}"; filename="a.json"\r\n\r\n{"a":`,
    headers: { 'content-type': 'multipart/form-data; boundary=x' },
  })

  test.each([
    ['in another field', { body: formWith('a', 'a.json', 'upload') }],
    ['of two files', { body: twice }],
    ['that is not multipart', { json: {} }],
    ['with no body', {}],
    ['that is cut off', cutOff('file')],
    ['that is cut off in another field', cutOff('other')],
  ])('%s is refused', async (_, options) => {
    const { error } = await refused(send('POST /intel/import', options), 400, 'invalid-upload')
    expect(error.message).toContain('“file”')
  })

  test('may be exactly as large as the limit, and leaves no file behind', async () => {
    const spool = (text) =>
      withUpload(
        new Request(ORIGIN, { method: 'POST', body: formWith(text, 'a') }),
        4,
        async ({ path }) => path,
      )
    expect(existsSync(await spool('1234'))).toBe(false)
    await expect(spool('12345')).rejects.toMatchObject({ code: 'too-large' })
  })
})

test('uploads are read, and files written, under the pool’s caps', async () => {
  const { id } = await openTriage()
  const conversation = await ok('POST /conversations', { as: 'admin', json: {} })
  // No process can start in no time.
  closePool()
  const cap = vi.spyOn(LIMITS, 'taskSeconds', 'get').mockReturnValue(0)
  onTestFinished(() => cap.mockRestore())
  for (const path of [
    '/notices',
    '/inventories',
    '/skills',
    `/conversations/${conversation.id}/files`,
    `/runs/${id}/hosts/sheet`,
  ]) {
    const reply = await send(`POST ${path}`, { as: 'admin', body: formWith('a', 'a.txt') })
    expect((await reply.json()).error?.code, path).toBe('too-slow')
  }
  await refused(send(`GET /runs/${id}/hosts/sheet`), 413, 'too-slow')
})

describe('an attachment', () => {
  test('over the limit is refused, not cut', async () => {
    const { id } = await openTriage()
    const body = formWith(new Uint8Array(LIMITS.uploadBytes + 1), 'big.pcap')
    const { error } = await refused(send(`POST /runs/${id}/attachments`, { body }), 413, 'too-large')
    expect(error.message).toContain('100 MB')
    expect(await listAttachments(id)).toEqual([])
  })

  test('is only ever a download, whatever its name and content', async () => {
    const { id } = await openTriage()
    const name = `../证据"; x='1'\r\nSet-Cookie: a=b\u0000.html`
    const body = `--x\r\nContent-Disposition: form-data; name="file"; filename*=UTF-8''${encodeURIComponent(name).replaceAll("'", '%27')}\r\n\r\n<script>1</script>\r\n--x--`
    const headers = { 'content-type': 'multipart/form-data; boundary=x' }
    const { url, fileName } = await ok(`POST /runs/${id}/attachments`, { body, headers })
    expect(fileName).toBe(`证据"; x='1'\uFFFD\uFFFDSet-Cookie: a=b\uFFFD.html`)

    const response = await send(`GET ${url}`)
    const disposition = /^attachment; filename="[\w.-]+"; filename\*=UTF-8''([\w.%-]+)$/
    const [, encoded] = disposition.exec(response.headers.get('content-disposition'))
    expect(decodeURIComponent(encoded)).toBe(fileName)
    expect(response.headers.get('content-type')).toBe('application/octet-stream')
    expect(response.headers.get('x-content-type-options')).toBe('nosniff')
    expect(await response.text()).toBe('<script>1</script>')
  })

  test('can be cited only in its own run', async () => {
    const [own, other] = [await openTriage(), await openTriage()]
    const { id } = await ok(`POST /runs/${own.id}/attachments`, { body: formWith('log', 'waf.log') })
    const json = { values: { finding: 'yes', attachments: [id] } }
    await refused(send(answerRoute(other, 'ask_asset_check'), { json }), 422, 'invalid-answer')
    expect((await ok(answerRoute(own, 'ask_asset_check'), { json })).questions[0]).toMatchObject(json)
  })
})
