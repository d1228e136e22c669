import { expect, it } from 'vitest'
import { retryDelaySeconds } from './retry'

it.each([
  [undefined, [null, null, null, null]],
  [3, [1, 2, 4, null]],
  [{ max_retries: 9, delay_s: 10, backoff: 3, max_delay_s: 100 }, [10, 30, 90, 100]],
  [{ max_retries: 2, delay_s: 7200 }, [7200, 7200, null, null]],
])('spaces the tries of %j', (setting, pauses) => {
  expect([0, 1, 2, 3].map((retries) => retryDelaySeconds(setting, retries))).toEqual(pauses)
})
