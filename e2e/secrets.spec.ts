import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect } from '@playwright/test'
import { ADMIN, createFirstAccount, openPage, test } from './support/browser'
import { startServer } from './support/server'

const VALUE = 'canary7f3a9c2d17b6'

test('a secret saved in the browser is sent by a separate worker, and never comes back', async ({
  browser,
}) => {
  const received = []
  const service = createServer(({ headers }, reply) => {
    received.push(headers.authorization)
    reply.end(`You sent ${headers.authorization}`)
  })
  await once(service.listen(0, '127.0.0.1').unref(), 'listening')
  const host = `127.0.0.1:${service.address().port}`
  const web = await startServer({ role: 'web' })
  const worker = await startServer({ role: 'worker', home: web.home })
  const seen = []
  try {
    const page = await openPage(browser, web.url)
    await createFirstAccount(page, web)
    const api = async (path, data = {}) =>
      (await page.request.post(`/api/v1${path}`, { data, headers: { origin: web.url } })).json()

    await page.goto('/settings/secrets')
    await page.getByRole('button', { name: 'Add a secret' }).click()
    const dialog = page.getByRole('dialog')
    await dialog.getByLabel('Name').fill('SIEM')
    await dialog.getByLabel('Value').fill(VALUE)
    await dialog.getByLabel('Send only to these hosts').fill(host)
    await dialog.getByRole('button', { name: 'Save' }).click()
    await expect(page.getByText(`Only to ${host} · set by ${ADMIN.name}`)).toBeVisible()

    const headers = { Authorization: 'Bearer {{ secrets.SIEM }}' }
    const nodes = [{ id: 'call', type: 'http_request', method: 'GET', url: `http://${host}`, headers }]
    const { id: workflowId } = await api('/workflows', { start: 'call', nodes })
    await api(`/workflows/${workflowId}/publish`)
    expect((await api('/runs?wait=60', { workflowId })).error.code).toBe('address-not-allowed')

    await page.goto('/settings/network')
    await page.getByLabel('Allowed internal hosts').fill(host)
    await page.getByRole('button', { name: 'Save' }).click()
    await expect(page.getByText('Saved')).toBeVisible()
    const run = await api('/runs?wait=60', { workflowId })
    expect(run.output).toEqual({ response: 'You sent Bearer [secret SIEM]', status_code: 200 })
    expect(received).toEqual([`Bearer ${VALUE}`])

    for (const path of [
      '/settings/secrets',
      `/runs/${run.id}`,
      `/workflows/${workflowId}`,
      '/api/v1/openapi.json',
    ]) {
      const reply = await page.request.get(path)
      expect(reply.status(), path).toBe(200)
      seen.push(await reply.text())
    }
  } finally {
    service.close()
    seen.push(await worker.stop(), await web.stop())
  }
  expect(JSON.stringify(seen)).not.toContain(VALUE)
})
