import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { freePort } from '@/test/free-port'
import { listen } from './http-server'

async function start() {
  const port = await freePort()
  const server = await listen('127.0.0.1', port)
  onTestFinished(server.close)
  return { server, url: `http://127.0.0.1:${port}/api/health` }
}

test('answers 503 until the app is ready', async () => {
  const { server, url } = await start()
  expect((await fetch(url)).status).toBe(503)
  server.handleWith((_request, response) => response.end())
  expect((await fetch(url)).status).toBe(200)
})

test('delivers an event stream as it is written, and closes in spite of it', async () => {
  const { server, url } = await start()
  let closed: Promise<unknown> | undefined
  server.handleWith((_request, response) => {
    closed = once(response, 'close')
    response.write('data: one\n\n')
  })
  const reader = (await fetch(url)).body?.getReader()
  expect(new TextDecoder().decode((await reader?.read())?.value)).toBe('data: one\n\n')
  await server.close()
  await closed
  await expect(reader?.read()).rejects.toThrow()
})
