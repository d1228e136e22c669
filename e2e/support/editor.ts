import { expect, type Locator, type Page } from '@playwright/test'
import { ADMIN } from './browser'
import type { Server } from './server'

export type Api = (method: string, path: string, body?: unknown) => ReturnType<Response['json']>

/** The HTTP API, as the first account. */
export async function apiOf(server: Server): Promise<Api> {
  const { token } = JSON.parse(
    (await server.cli(['token', 'create', '--user', ADMIN.email, '--json'])).stdout,
  )
  return async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
    return (
      await fetch(`${server.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) })
    ).json()
  }
}

export const nodeAt = (page: Page, id: string): Locator => page.locator(`.react-flow__node[data-id="${id}"]`)
export const edgeAt = (page: Page, from: string, to: string): Locator =>
  page.locator(`.react-flow__edge[data-id^="${from}>${to}>"]`)
export const outletOf = (page: Page, id: string, handle = 'out'): Locator =>
  nodeAt(page, id).locator(`[data-handleid="${handle}"]`)
export const inspector = (page: Page): Locator => page.getByRole('complementary', { name: 'Inspector' })
export const box = (page: Page, name: string): Locator =>
  inspector(page).getByRole('textbox', { name, exact: true })
export const saveStatus = (page: Page): Locator => page.getByRole('status', { name: 'Saving' })
export const problems = (page: Page): Locator => page.getByRole('region', { name: 'Problems' })
export const block = (page: Page, name: string): Locator =>
  page.getByRole('region', { name: 'Add a node' }).getByRole('button', { name, exact: true })

export async function saved(page: Page): Promise<void> {
  await expect(saveStatus(page)).toHaveText('Saved')
}

export interface Point {
  x: number
  y: number
}

export async function centreOf(target: Locator, offset: Point = { x: 0, y: 0 }): Promise<Point> {
  await target.waitFor({ state: 'attached' })
  const { x = 0, y = 0, width = 0, height = 0 } = (await target.boundingBox()) ?? {}
  return { x: x + width / 2 + offset.x, y: y + height / 2 + offset.y }
}

export async function drag(page: Page, from: Locator | Point, to: Locator | Point): Promise<void> {
  const [start, end] = await Promise.all([from, to].map((place) => ('x' in place ? place : centreOf(place))))
  if (!start || !end) return
  await page.mouse.move(start.x, start.y)
  await page.mouse.down()
  await page.mouse.move(end.x, end.y, { steps: 8 })
  await page.mouse.up()
}

/** Brings a node into view and selects it. */
export async function find(page: Page, id: string): Promise<void> {
  await page.getByRole('button', { name: 'Find a node' }).click()
  await page.getByRole('combobox', { name: 'Find a node' }).fill(id)
  await page.keyboard.press('Enter')
  await expect(box(page, 'Id')).toHaveValue(id)
}
