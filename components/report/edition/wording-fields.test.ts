import { expect, it } from 'vitest'
import { readWordingForm } from './wording-fields'

const fields = (...steps) =>
  Object.fromEntries(
    steps.flatMap((step, at) =>
      ['action', 'owner', 'due'].map((key, place) => [`steps.${at}.${key}`, step[place] ?? '']),
    ),
  )

it('takes an empty owner or date from the step above, and drops an emptied step', () => {
  expect(
    readWordingForm(fields(['升级', '电商组', '2026-04-24'], [' ', '无人'], ['复测', '', '2026-04-30']), []),
  ).toMatchObject({
    steps: [
      { action: '升级', owner: '电商组', due: '2026-04-24' },
      { action: '复测', owner: '电商组', due: '2026-04-30' },
    ],
  })
})

it('saves no suggestion that nobody took up, but any step that was typed', () => {
  expect(readWordingForm(fields(['升级']), ['升级'])).toMatchObject({ steps: [] })
  expect(readWordingForm(fields(['升级'], ['复测']), ['升级'])).toMatchObject({
    steps: [{ owner: null }, { action: '复测' }],
  })
})

it('reads the marks and the sections to leave out', () => {
  expect(readWordingForm({ copyNumber: '０００００７', 'omit.work': 'on' }, [])).toMatchObject({
    copyNumber: 7,
    omit: ['work'],
  })
})
