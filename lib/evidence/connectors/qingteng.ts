import { createHash } from 'node:crypto'
import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import { objectOf, textOf, textsOf } from '@/lib/base/loose-json'
import { NO_NAME } from '@/lib/evidence/inventory/formats/format'
import { given } from '@/lib/evidence/inventory/identifiers'
import type { Entry, Listing } from '@/lib/evidence/inventory/listing'
import { type ListedPackage, writeListedPurl } from '@/lib/evidence/matching/listed/package-lines'
import type { Connector } from './connector'
import { type Device, readReply, refused } from './device'
import { readPages } from './pages'

export const qingteng: Connector = {
  name: { en: 'Qingteng', zh: '青藤' },
  kind: 'edr',
  exampleAddress: 'http://qingteng.example.internal:6000',
  credentials: [
    {
      key: 'username',
      label: { en: 'User name', zh: '用户名' },
      hint: { en: 'Only the main account can use the API.', zh: '只有主账号可以调用 API。' },
    },
    { key: 'password', label: { en: 'Password', zh: '密码' } },
  ],
  options: [],
  isUntried: true,
  marksSuccess: false,
  async test(device) {
    await (await signIn(device))('host/linux', {}).next()
  },
  searches: {},
  listSoftware,
}

const SIZE = 500
const SYSTEMS = ['linux', 'win']
const SOFTWARE = [
  ...['app', 'dbinfo', 'webframe', 'pkg'].flatMap((kind) => SYSTEMS.map((system) => `${kind}/${system}`)),
  'jar_pkg/linux',
]
const PACKAGE_TYPES = new Map<unknown, ListedPackage['type']>([
  ['rpm', 'rpm'],
  ['dpkg', 'deb'],
])
const ONLY_AGENTS: Phrase = {
  en: 'Qingteng lists only the hosts that have its agent, and no jars on Windows.',
  zh: '青藤只列出已安装 Agent 的主机，且不含 Windows 主机上的 jar 包。',
}
const SILENT_AGENT: Phrase = {
  en: 'The agent is offline or disabled, so what is listed for its host may be out of date.',
  zh: 'Agent 已离线或停用，其主机的软件清单可能已过时。',
}

const sessionSchema = z.object({
  data: z.object({
    comId: z.union([z.string(), z.number()]),
    jwt: z.string().min(1),
    signKey: z.string().min(1),
  }),
})
const pageSchema = z.object({
  total: z.number(),
  rows: z.array(z.looseObject({ agentId: z.string().min(1) })),
})
type Row = z.infer<typeof pageSchema>['rows'][number]
type ReadList = (path: string, filters: Record<string, string>) => AsyncGenerator<Row>

async function signIn(device: Device): Promise<ReadList> {
  const { username, password } = device.credentials
  const reply = await device.send({ method: 'POST', path: '/v1/api/auth', json: { username, password } })
  const { comId, jwt, signKey } = readReply(sessionSchema, requireSuccess(reply)).data
  device.conceal('jwt', jwt)
  device.conceal('signKey', signKey)
  return (path, filters) =>
    readPages(async (page) => {
      const query = new URLSearchParams({ ...filters, page: String(page), size: String(SIZE) })
      query.sort()
      const timestamp = String(Math.floor(Date.now() / 1000))
      const sign = createHash('sha1')
        .update([comId, ...[...query].flat(), timestamp, signKey].join(''))
        .digest('hex')
      device.conceal('sign', sign)
      const headers = { authorization: `Bearer ${jwt}`, comId: String(comId), timestamp, sign }
      const listed = await device.send({
        method: 'GET',
        path: `/external/api/assets/${path}?${query}`,
        headers,
      })
      return readReply(pageSchema, requireSuccess(listed))
    })
}

function requireSuccess({ status, body }: { status: number; body: unknown }): unknown {
  const { success, errorCode, errorMessage, errorDesc } = objectOf(body)
  if (status === 200 && success !== false && (success === true || !errorCode)) return body
  throw refused(String(errorCode ?? `HTTP ${status}`), errorMessage ?? errorDesc)
}

async function listSoftware(device: Device, listing: Listing, product?: string): Promise<void> {
  const read = await signIn(device)
  listing.warn(ONLY_AGENTS)
  const hosts = new Map<string, Entry>()
  for (const system of SYSTEMS) {
    for await (const row of read(`host/${system}`, {})) {
      const host = hostOf(row)
      hosts.set(row.agentId, host)
      listing.merge({ ...host, product: given(textOf(row.platform)) })
      if (row.agentStatus) listing.note(SILENT_AGENT, host.place)
    }
  }
  for (const path of SOFTWARE) {
    for await (const row of read(path, product ? { name: product } : {})) {
      const [host, name] = [hosts.get(row.agentId) ?? hostOf(row), textOf(row.name)]
      const version = given(textOf(row.version)) ?? given(textOf(row.productVersion))
      const type = path === 'pkg/linux' ? PACKAGE_TYPES.get(row.type) : undefined
      if (!name) listing.unread(NO_NAME, host.place)
      else
        listing.merge({
          ...host,
          product: name,
          version,
          purl: writeListedPurl({ product: name, version, type }),
        })
    }
  }
}

function hostOf(row: Row): Entry {
  const [ip = null] = textsOf([row.internalIp, row.displayIp, row.externalIp])
  const host = textOf(row.hostname) ?? ip ?? row.agentId
  return { host, ip, owner: textOf(row.chargeName), system: textOf(row.bizGroup) ?? undefined, place: host }
}
