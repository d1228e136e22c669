import { readdirSync } from 'node:fs'
import path from 'node:path'
import { expect, type Page } from '@playwright/test'
import { CATALOG } from '../messages'
import { startMockModel } from '../test/mock-model'
import {
  addPerson,
  alertIn,
  card,
  createFirstAccount,
  openPage,
  PROMPTS,
  signIn,
  test,
} from './support/browser'
import { nodeAt } from './support/editor'
import { addExampleSettings, type ExampleSettings } from './support/example-settings'
import { addExampleTriages, type ExampleTriages, setLetterhead } from './support/example-triages'
import { axeFaults, outlineFaults, phoneFaults } from './support/page-faults'
import { startServer } from './support/server'
import { sessionApi } from './support/session-api'

/** Every page of the app, as `/runs/[id]`. */
const ROUTES = readdirSync(path.join(import.meta.dirname, '../app'), { recursive: true, encoding: 'utf8' })
  .filter((file) => path.basename(file) === 'page.tsx')
  .map((file) => path.posix.join('/', path.dirname(file).replace(/\(\w+\)/g, '')))
const SIGNED_OUT = ['/setup', '/sign-in']
const DEAD_ENDS = [...CATALOG.shell.notFound, ...CATALOG.shell.failed]
/** What next-intl logs when it shows a key in place of a text. */
const BAD_MESSAGE = /(MISSING_MESSAGE|FORMATTING_ERROR|INVALID_MESSAGE|INSUFFICIENT_PATH).*/g

/** An address, perhaps with something to do there first. */
type Visit = string | [address: string, prepare: (page: Page) => Promise<void>]

/** A page that is not listed is visited at its own address, so one with a parameter has to be. */
function visitsOf(made: ExampleTriages & ExampleSettings): Record<string, Visit[]> {
  const [run, workflow] = [`/runs/${made.openRunId}`, `/workflows/${made.workflowId}`]
  return {
    '/answer/[token]': [
      [made.answerPath, chooseYes],
      [made.noticeAnswerPath, chooseYes],
    ],
    '/assistant': [
      [`/assistant?conversation=${made.conversationId}`, (page) => page.getByText('Two triages').waitFor()],
    ],
    '/inbox': ['/inbox?scope=all'],
    '/inventories/[id]': [`/inventories/${made.inventoryId}`],
    '/notices/[id]': [`/notices/${made.noticeId}`],
    '/notices/[id]/units/[unitId]': [`/notices/${made.noticeId}/units/${made.unitId}`],
    '/notices/[id]/correct': [
      [`/notices/${made.noticeId}/correct`, (page) => page.getByRole('button', { name: /^用友NC/ }).click()],
    ],
    '/reports/[id]': Object.values(made.editions).map((id) => `/reports/${id}`),
    '/runs/[id]': [
      [run, chooseYes],
      ...['hosts', 'units', `units&unit=${made.unitId}`, 'report'].map((tab) => `${run}?tab=${tab}`),
      [`${run}?tab=hosts`, openHostDialog],
      [`${run}?tab=workflow`, (page) => nodeAt(page, 'ask_exposure').waitFor()],
      `/runs/${made.finishedRunId}`,
      `/runs/${made.failedRunId}`,
    ],
    '/workflows/[id]': [[workflow, openInspector]],
    '/workflows/[id]/history': [`${workflow}/history`],
    '/workflows/[id]/run': [`${workflow}/run`],
    '/workflows/[id]/triggers': [`${workflow}/triggers`],
  }
}

async function chooseYes(page: Page): Promise<void> {
  await page.getByRole('radio').first().check()
}

async function openHostDialog(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'shop-web-01' }).click()
  await page.getByRole('dialog').waitFor()
}

async function openInspector(page: Page): Promise<void> {
  await nodeAt(page, 'ask_analyst').press('Enter')
  await page.getByRole('complementary').locator('.cm-editor').first().waitFor()
}

async function expectChecksToFail(page: Page): Promise<void> {
  await page.setContent('<p style="width: 500px; color: #ccc">Faint</p><button></button>')
  const found = [await outlineFaults(page), await axeFaults(page), await phoneFaults(page)].flat().join('\n')
  for (const fault of ['no title', '0 h1', 'color-contrast', 'button-name', 'scrolls sideways'])
    expect(found).toContain(fault)
}

/** What axe cannot see: that the keys work, and that the focus is not dropped on the way. */
async function expectKeysToWork(page: Page, { openRunId, editions }: ExampleTriages): Promise<void> {
  await page.goto('/runs')
  await hydrated(page)
  await page.getByLabel('Status').press('ArrowDown')
  await page.getByRole('link', { name: 'Clear the filters' }).waitFor()
  await expect(page.getByLabel('Status')).toBeFocused()
  await page.getByRole('link', { name: 'Clear the filters' }).press('Enter')
  await expect(page.getByLabel('Status')).toHaveValue('')

  await page.goto(`/runs/${openRunId}`)
  await hydrated(page)
  const question = card(page, PROMPTS.remediation)
  await question.getByRole('radio', { name: 'No', exact: true }).press('Space')
  const optional = question.getByRole('radio', { name: 'Yes' }).nth(1)
  for (const checked of [true, false]) {
    await optional.press('Space')
    await expect(optional).toBeChecked({ checked })
  }
  await question.getByRole('button', { name: 'Comment' }).press('Enter')
  await page.getByRole('dialog').press('Escape')
  await expect(question.getByRole('button', { name: 'Comment' })).toBeFocused()

  await page.goto(`/reports/${editions.draft}`)
  await hydrated(page)
  await page.getByRole('button', { name: 'Submit for review' }).press('Enter')
  await alertIn(page).waitFor()
  await expect(page.getByRole('button', { name: 'Submit for review' })).toBeFocused()
}

/** The language switch is enabled once scripts have taken over. Until then axe would skip most controls. */
async function hydrated(page: Page): Promise<void> {
  await expect(page.locator('button[lang]:disabled')).toHaveCount(0)
}

/** Structure is the same in both looks, so the second is checked only for what a language or theme can break. */
const LOOKS = [
  { locale: 'en', colorScheme: 'light', rules: undefined },
  { locale: 'zh-CN', colorScheme: 'dark', rules: ['color-contrast', 'link-in-text-block'] },
] as const

/** Goes on as a link would. A fresh load would compile the app and axe again, which doubles the cost. */
async function follow(page: Page, address: string): Promise<void> {
  await page.evaluate((to) => window.next.router.push(to), address)
  await page.waitForFunction((to) => location.pathname + location.search === to && document.title, address)
}

// A trace of this many pages costs more than the checks, and each fault names its page.
test.use({ trace: 'off' })

test('every page is accessible in both languages and themes, and fits a phone', async ({ browser }) => {
  test.setTimeout(900_000)
  const [server, model] = await Promise.all([startServer(), startMockModel()])
  const faults: string[] = []
  const logged: string[] = []
  const readers = await Promise.all(
    LOOKS.map(async ({ rules, ...look }) => {
      const page = await openPage(browser, server.url, look)
      page.on('console', (message) => logged.push(...(message.text().match(BAD_MESSAGE) ?? [])))
      return { page, look, rules }
    }),
  )

  async function check(visits: Visit[], status = 200): Promise<void> {
    for (const { page, look, rules } of readers) {
      for (const [index, visit] of visits.entries()) {
        const [address, prepare] = typeof visit === 'string' ? [visit] : visit
        if (index > 0 && status === 200) {
          await follow(page, address)
          expect(DEAD_ENDS, address).not.toContain(await page.locator('h1').first().textContent())
        } else {
          expect((await page.goto(address))?.status(), address).toBe(status)
          await expect(page.locator('html')).toHaveAttribute('lang', look.locale)
        }
        await hydrated(page)
        await prepare?.(page)
        const found = [
          await outlineFaults(page),
          await axeFaults(page, rules?.slice()),
          await phoneFaults(page),
        ]
        for (const fault of [...found.flat(), ...logged.splice(0)])
          faults.push(`${address} (${look.locale}, ${look.colorScheme}): ${fault}`)
      }
    }
  }

  try {
    await check(['/setup'])
    const admin = await openPage(browser, server.url)
    await createFirstAccount(admin, server)
    await check(['/sign-in'])

    await setLetterhead(admin)
    const second = await signIn(await openPage(browser, server.url), await addPerson(admin, 'Li', 'analyst'))
    model.always('**Two triages** are open. See [the list](/runs).')
    const triages = await addExampleTriages(admin, second)
    const listed = visitsOf({
      ...triages,
      ...(await addExampleSettings(sessionApi(admin), model.baseUrl)),
    })
    await Promise.all([admin, second].map((page) => page.goto('about:blank')))
    expect(ROUTES).toEqual(expect.arrayContaining([...SIGNED_OUT, ...Object.keys(listed)]))
    expect(
      ROUTES.filter((route) => route.includes('[') && !listed[route]),
      'pages with no visit',
    ).toEqual([])

    const routes = ROUTES.filter((route) => !SIGNED_OUT.includes(route))
    for (const { page } of readers) await page.context().addCookies(await admin.context().cookies())
    await check(routes.flatMap((route) => listed[route] ?? [route]))
    await check(['/no-such-page', '/runs/no-such-run'], 404)
    expect([...faults, ...(server.stderr().match(BAD_MESSAGE) ?? [])]).toEqual([])

    await test.step('the checks can fail', () => expectChecksToFail(second))
    await test.step('by keyboard', () => expectKeysToWork(admin, triages))
  } finally {
    await Promise.all([server.stop(), model.close()])
  }
})
