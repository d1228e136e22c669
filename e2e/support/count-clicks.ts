import type { Page } from '@playwright/test'

/**
 * Counts what a person does in a browser profile from now on, across pages. A field that is typed in or a
 * file that is dropped counts as one click, and a choice from a list as two.
 */
export async function countClicks(page: Page): Promise<() => number> {
  let clicks = 0
  await page.context().exposeFunction('addClicks', (count: number) => (clicks += count))
  await page.context().addInitScript(`
    addEventListener('pointerdown', () => addClicks(1), true)
    addEventListener('input', ({ target }) =>
      addClicks(target.matches('select') ? 2 : target.matches('[type=checkbox], [type=radio]') ? 0 : 1), true)`)
  return () => clicks
}
