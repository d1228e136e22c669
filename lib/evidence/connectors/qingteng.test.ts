import { expect, it } from 'vitest'
import { accessTo, forTest } from '@/test/devices'
import { mockQingteng, QINGTENG_CREDENTIALS, qingtengHost } from '@/test/mock-qingteng'
import { listSoftware, testDevice } from './operations'

const WEB = qingtengHost(1, { platform: 'CentOS Linux 7', chargeName: '王示例', bizGroup: '门户' })

async function open() {
  const many = Array.from({ length: 120 }, (_, at) => ({
    ...WEB,
    name: `lib${at}`,
    version: '1.0-1.el7',
    type: 'rpm',
  }))
  const qingteng = await forTest(
    mockQingteng({
      'host/linux': [WEB, qingtengHost(2, { agentStatus: 1 })],
      'pkg/linux': many,
      'pkg/win': [{ ...qingtengHost(3), name: '用友 U8&NC', version: '', productVersion: '16.1' }],
      'jar_pkg/linux': [
        { ...WEB, name: 'log4j-core-2.14.1.jar', version: '2.14.1' },
        { ...WEB, name: null },
      ],
    }),
  )
  return { qingteng, access: accessTo('qingteng', qingteng, QINGTENG_CREDENTIALS) }
}

it('lists every page of every kind, and keeps hosts without software and rows that it cannot read', async () => {
  const listing = await listSoftware((await open()).access, {})
  expect(listing.components).toHaveLength(124)
  expect([0, 1, 2, 122, 123].map((at) => listing.components[at])).toMatchObject([
    { host: 'web-1', ip: '10.0.0.1', product: 'CentOS Linux 7', owner: '王示例', system: '门户' },
    { host: 'web-2', product: null },
    { product: 'lib0', purl: 'pkg:rpm/lib0@1.0-1.el7' },
    { host: 'web-3', product: '用友 U8&NC', version: '16.1' },
    { product: 'log4j-core-2.14.1.jar', version: '2.14.1' },
  ])
  expect(listing.unreadCount).toBe(1)
  expect(listing.warnings.at(-1).en).toMatch(/offline.*web-2/)
})

it('signs a name as it was typed', async () => {
  const { components } = await listSoftware((await open()).access, {}, '用友 U8&NC')
  expect(components.filter(({ version }) => version)).toMatchObject([{ host: 'web-3' }])
})

it.each([
  [[500, { errorCode: 500, errorMessage: '内部错误' }], '内部错误'],
  [[200, { errorCode: 403, errorMessage: '未授权', total: 0, rows: [] }], '未授权'],
  [[200, { data: [] }], 'not of the expected shape'],
  [[200, { total: 120, rows: [] }], 'broke off after 50 of 120'],
])('gives no list if a later page is %j', async (reply, reason) => {
  const { qingteng, access } = await open()
  qingteng.intercept = ({ query }) => (query.get('page') === '1' ? reply : undefined)
  await expect(listSoftware(access, {})).rejects.toThrow(reason)
})

it('repeats neither the password nor the session', async () => {
  const { qingteng, access } = await open()
  await testDevice(access)
  const wrong = { ...access, credentials: { ...QINGTENG_CREDENTIALS, password: 'mistyped' } }
  await expect(testDevice(wrong)).rejects.toThrow('(401): 密码错误 [secret password]')
  qingteng.intercept = ({ headers }) =>
    headers.sign && [401, { errorCode: 401, errorMessage: `${headers.authorization} ${headers.sign}` }]
  await expect(testDevice(access)).rejects.toThrow('Bearer [secret jwt] [secret sign]')
})
