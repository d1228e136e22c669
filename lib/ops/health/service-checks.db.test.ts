import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { saveMcpServer } from '@/lib/engine/tools/mcp/servers'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { addModel } from '@/lib/platform/models/manage'
import { saveChannel, testChannel } from '@/lib/platform/notify/channels'
import { useDatabase } from '@/test/database'
import { freePort } from '@/test/free-port'
import { startMockModel } from '@/test/mock-model'
import { mockService } from '@/test/mock-service'
import { startWorkflow } from '@/test/runs'
import { startSmtp } from '@/test/smtp-server'
import { runCheck } from './check'
import { checkHealth } from './doctor'
import { CHAT_CHECK, forgetModelAnswers, MAIL_CHECK, MODELS_CHECK } from './service-checks'

useDatabase()
beforeEach(async () => {
  vi.stubEnv('PAICHA_ALLOWED_HOSTS', '127.0.0.1')
  await Promise.all([db().channel.deleteMany(), db().languageModel.deleteMany(), db().mcpServer.deleteMany()])
  return () => vi.unstubAllEnvs()
})

const MAIL = { kind: 'email', language: 'en', host: '127.0.0.1', security: 'none', from: 'a@example.test' }
const setUpMail = (rest) => saveChannel(COMMAND_LINE, null, { ...MAIL, ...rest })
const setUpChat = (url) =>
  saveChannel(COMMAND_LINE, null, { kind: 'wecom', language: 'en', name: 'Duty', url })
const setUpModel = (baseUrl) =>
  addModel(COMMAND_LINE, { provider: 'openai-compatible', model: 'm', baseUrl, contextWindow: 8000 })

async function said(check) {
  const { verdict, failures } = await runCheck(check, true)
  return [verdict, ...failures.map(({ en }) => en)].join(' ')
}

test('services that are set up and down are each red', async () => {
  const port = await freePort()
  const url = `http://127.0.0.1:${port}/v1`
  await Promise.all([setUpMail({ port }), setUpChat(url), setUpModel(url)])
  await saveMcpServer(COMMAND_LINE, 'siem', { connection: { transport: 'http', url } })
  const { verdict, checks } = await checkHealth({ gates: [] })
  expect(verdict).toBe('red')
  expect(checks.filter((check) => check.verdict === 'red').map(({ id }) => id)).toEqual([
    'mail',
    'chat',
    'models',
    'mcp',
  ])
})

test('the mail server must take the password, and gets no mail', async () => {
  const smtp = await startSmtp({ login: { user: 'paicha', password: 'right-one' } })
  onTestFinished(() => smtp.close())
  await setUpMail({ port: smtp.port, user: 'paicha', password: 'wrong-one' })
  expect(await said(MAIL_CHECK)).toMatch(/^red .*Wrong password/)
  await setUpMail({ port: smtp.port, user: 'paicha', password: 'right-one' })
  expect([await said(MAIL_CHECK), smtp.messages]).toEqual(['green', []])
})

test('a robot gets no message, and is red while it is failing or its last message failed', async () => {
  let [status, errcode] = [502, 93000]
  const robot = await mockService((reply) => reply.writeHead(status).end(JSON.stringify({ errcode })))
  const channelId = await setUpChat(robot.url)
  expect(await said(CHAT_CHECK)).toBe('red Duty: The reply was HTTP 502.')
  status = 200
  expect(await said(CHAT_CHECK)).toBe('green')
  expect(robot.requests.map(({ method }) => method)).toEqual(['OPTIONS', 'OPTIONS'])

  const failed = { state: 'failed', at: new Date(0), errorJson: JSON.stringify({ en: 'Bad key.', zh: '' }) }
  const runId = await startWorkflow({ a: {} })
  await db().delivery.create({ data: { channelId, runId, event: 'asked', ...failed } })
  expect(await said(CHAT_CHECK)).toBe('red Duty: The last message failed. Bad key.')
  await expect(testChannel(COMMAND_LINE, channelId)).rejects.toThrow('93000')
  expect(await said(CHAT_CHECK)).toMatch(/^red Duty: The last test message failed/)
  errcode = 0
  await testChannel(COMMAND_LINE, channelId)
  expect(await said(CHAT_CHECK)).toBe('green')
})

test('a model must answer', async () => {
  const mock = await startMockModel()
  onTestFinished(() => mock.close())
  await setUpModel(mock.baseUrl)
  mock.reply({ status: 401 }, 'OK')
  expect(await said(MODELS_CHECK)).toMatch(/^red m: /)
  expect(await said(MODELS_CHECK)).toBe('green')
})

test('a model that has just answered is called again only on request, or once it is changed', async () => {
  const mock = await startMockModel()
  onTestFinished(() => mock.close())
  await setUpModel(mock.baseUrl)
  mock.reply('OK', 'OK', { status: 401 })
  expect(await runCheck(MODELS_CHECK, true)).not.toHaveProperty('note')
  expect(await runCheck(MODELS_CHECK, true)).toMatchObject({ verdict: 'green', note: {} })
  expect(mock.requests).toHaveLength(1)
  forgetModelAnswers()
  expect([await said(MODELS_CHECK), mock.requests.length]).toEqual(['green', 2])
  await db().languageModel.updateMany({ data: { model: 'other' } })
  expect(await said(MODELS_CHECK)).toMatch(/^red other: /)
})
