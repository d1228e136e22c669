import { expect } from '@playwright/test'
import { lacksPrograms } from '../test/programs'
import { alertIn, card, createFirstAccount, openPage, test } from './support/browser'
import { apiOf } from './support/editor'
import { startServer } from './support/server'

test('an admin sees whether Python runs, and the web process tries code in both languages', async ({
  browser,
}) => {
  test.skip(lacksPrograms('python3', 'bwrap'))
  const server = await startServer({ role: 'web' })
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    const api = await apiOf(server)
    const code = 'outputs["n"] = inputs["n"] + 1'
    const nodes = ['python', 'javascript'].map((type) => ({ id: type, type, code }))
    const { id } = await api('POST', '/workflows', { start: 'python', nodes, edges: [] })
    const tryNode = (nodeId) => api('POST', `/workflows/${id}/trials`, { nodeId, input: { n: 1 } })
    const choose = async (interpreter) => {
      await page.getByLabel('Interpreter').fill(interpreter)
      await page.getByRole('button', { name: 'Save' }).click()
    }

    await page.goto('/settings/code')
    await expect(card(page, 'Python')).toContainText('Python nodes run in the sandbox.')
    await choose(`${server.home}/python`)
    await expect(alertIn(card(page, 'Python'))).toContainText('there is no such file')
    expect((await tryNode('python')).error.code).toBe('python-unavailable')
    expect((await tryNode('javascript')).output).toEqual({ n: 2 })

    await choose('')
    await expect(card(page, 'Python')).toContainText('Python nodes run in the sandbox.')
    expect((await tryNode('python')).output).toEqual({ n: 2 })
  } finally {
    await server.stop()
  }
})
